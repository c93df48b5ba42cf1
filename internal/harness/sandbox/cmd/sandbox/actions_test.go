package main

import (
	"maps"
	"testing"
)

func charmWithActions() map[string]string {
	files := maps.Clone(scriptedCharm)
	files["src/metadata.yaml"] = "{name: a, summary: s, description: d}"
	files["src/manifest.yaml"] = "bases: [{name: ubuntu, channel: '24.04', architectures: [amd64]}]"
	files["src/actions.yaml"] = "{osd-out: {params: {osd: {type: integer}, purge: {default: false}}}, resume-upgrade: }"
	return files
}

func TestTheStandInRunsActions(t *testing.T) {
	for _, release := range []string{"3.1", "3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			sh := newShellOf(t, release, charmWithActions())
			sh.run("sandbox publish-charm src --scripted", "juju deploy a -n 2 --config fail=osd-out:1", "sandbox elect a/1")
			sh.expectFailure("juju run a/leader osd-out osd=3", `osd-out cannot go on with {"osd":3,"purge":false}`)
			sh.expectFailure("juju run a/1 osd-out osd=x", `validation failed: (root).osd : must be of type integer, given "x"`)
			sh.run("juju run a/1 osd-out")
			sh.expect("sandbox hooks 1", "a/1 leader-elected done", `a/1 action:osd-out done revision=1 title=untitled leader=true params={"purge":false}`)

			sh.run("sandbox hold-refresh a", "sandbox publish-charm src --scripted", "juju refresh a")
			sh.expect("juju status --format yaml", "upgrading-from")
			sh.run("juju run a/0 resume-upgrade")
			sh.expect("sandbox hooks 0", "action:resume-upgrade done revision=1 title=untitled leader=false params={}", "upgrade-charm done revision=2")
		})
	}
}

func TestALocalCharmHasItsActions(t *testing.T) {
	sh := newShell(t, charmWithActions())
	sh.run("juju deploy ./src", "sandbox settle", "sandbox calls --reset", "juju run a/0 osd-out")
	sh.expectNow("sandbox calls --writes", "Action.EnqueueOperation", "Action.Actions")
	sh.run("sandbox link --ignore Action.EnqueueOperation")
	sh.expectFailure("juju run a/0 osd-out", "task 9001... ERROR id not found")
}
