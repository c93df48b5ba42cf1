package main

import "testing"

var scriptedCharm = map[string]string{
	"src/metadata.yaml": "{name: a, summary: s, description: d, resources: {data: {type: file, filename: data.txt}}}",
	"src/config.yaml":   "options: {title: {default: untitled}, fail: {}}",
}

func TestScriptedCharmLogsOnAHostThatOutlivesItsMachine(t *testing.T) {
	sh := newShell(t, scriptedCharm)
	sh.run("sandbox publish-charm src --scripted --revision 4 --resource data=2", "sandbox add-machine --hostname north")
	sh.run("juju model-config automatically-retry-hooks=false", "juju deploy a --to 0 --config fail=install:1 --config title=shop")
	sh.expect("juju status", `hook failed: "install"`)
	sh.run("juju resolved a/0", "sandbox settle", "juju remove-application a --no-prompt")
	sh.expect("juju status", "is empty")
	sh.expect("sandbox hooks north", " a/0 install failed revision=4 title=shop resource=data-2 ", " a/0 remove done revision=4 title=shop")
	sh.expectFailure("sandbox hooks south", "cannot find host")
}

func TestStoppedAgentIsDownAndItsUnitsAreLost(t *testing.T) {
	sh := newShell(t, oneApplication)
	sh.run("sandbox publish .", "juju deploy a", "sandbox settle", "sandbox agent 0 --stop")
	sh.expect("juju status", "0 down", "a/0 unknown lost", "agent lost, see 'juju show-status-log a/0'")
	sh.expectFailure("sandbox agent 0", "give one of")
	sh.run("sandbox agent 0 --start")
	sh.expect("juju status", "0 started", "a/0* active idle")
}

func TestAgentsWaitForAWithheldCharm(t *testing.T) {
	sh := newShell(t, scriptedCharm)
	sh.run("sandbox publish-charm src", "juju deploy a old", "sandbox withhold-charms")
	sh.run("sandbox publish-charm src", "juju refresh old", "juju deploy a new")
	sh.expect("juju status", "old/0* active failed", "new/0 waiting allocating")
	sh.expect("juju status --format yaml", "resolver loop error", "upgrading-from")
	sh.run("sandbox withhold-charms --undo")
	sh.expect("juju status", "old/0* active idle", "new/0* active idle")
}

func TestAHostThatIsDownIsRemovedByForce(t *testing.T) {
	for _, release := range []string{"3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			sh := newShellOf(t, release, oneApplication)
			sh.run("sandbox publish .", "sandbox add-machine", "juju deploy a --to lxd:0", "sandbox settle", "sandbox agent 0 --stop --containers")
			sh.expect("juju status", "0 down", "0/lxd/0 down", "a/0 unknown lost")
			sh.expectFailure("juju remove-machine 0 --no-prompt", "containers")
			sh.run("juju remove-unit a/0 --no-prompt --force", "sandbox settle")
			sh.expectNow("juju status", "0 down", "0/lxd/0")
			sh.run("juju remove-machine 0 --no-prompt --force", "sandbox settle")
			sh.expectNow("juju status", "a unknown 0", "down")
		})
	}
}
