package main

import (
	"strings"
	"testing"
)

// localCharm is a charm with two options, in the directory "app".
func localCharm() map[string]string {
	return map[string]string{
		"app/metadata.yaml": "{name: app, summary: s, description: d}",
		"app/manifest.yaml": "bases: [{name: ubuntu, channel: '22.04', architectures: [amd64]}]",
		"app/config.yaml":   "options: {a: {type: int, default: 0}, b: {type: int, default: 0}}",
		"app/dispatch":      "",
	}
}

func TestIgnoredWritesChangeNothing(t *testing.T) {
	sh := newShell(t, localCharm())
	sh.run("sandbox link --ignore MachineManager.AddMachines --ignore HTTP.PUT --times 2")
	sh.expect("juju add-machine", "created machine 9000")
	sh.expect("juju add-machine", "created machine 9001")
	sh.expect("juju add-machine", "created machine 0")
	sh.expectFailure("juju deploy ./app", `charm "local:app-0" not found`)
	sh.expectFailure("sandbox link --ignore Client.FullStatus", "not a write")
}

func TestDroppedFieldsAreNoViolation(t *testing.T) {
	sh := newShell(t, localCharm())
	sh.run("juju deploy ./app", "sandbox link --drop Application.SetConfigs --field a", "juju config app a=1 b=2")
	sh.expect("juju config app a", "0")
	sh.expect("juju config app b", "2")
	sh.run("sandbox link --drop MachineManager.AddMachines --field jobs")
	sh.expectFailure("juju add-machine", "no jobs specified")
	sh.expectFailure("sandbox link --drop 1", "need each other")
}

func TestPaddedReplyIsNoViolation(t *testing.T) {
	sh := newShell(t, nil)
	c := sh.connect(sh.model)
	sh.run("sandbox link --pad Block.List --size 1M")
	if reply := c.expect("Block 2 List", "{}", "sandbox-padding"); len(reply) != 1<<20 {
		t.Errorf("got %d bytes", len(reply))
	}
}

func TestLoginIsHeld(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("sandbox link --hold Admin.Login")
	done := make(chan error)
	go func() {
		_, err := sh.try("juju status")
		done <- err
	}()
	if calls := sh.run("sandbox link --await", "sandbox calls"); strings.Contains(calls, "FullStatus") {
		t.Errorf("the client got past its login: %s", calls)
	}
	sh.run("sandbox link --release")
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestRewrittenReplyIsNoViolation(t *testing.T) {
	sh := newShell(t, map[string]string{"bundle.yaml": diskBundle})
	sh.run("sandbox publish .", "juju deploy osd --storage data=1G", "sandbox settle")
	sh.run("sandbox link --rewrite Storage.ListFilesystems --from storage-data-0 --to storage-data --times 2")
	c := sh.connect(sh.model)
	for _, tag := range []string{"storage-data", "storage-data", "storage-data-0"} {
		c.expect("Storage 7 ListFilesystems", `{"filters":[{}]}`, `"storage-tag":"`+tag+`"`)
	}
	sh.run("sandbox link --rewrite Storage.ListFilesystems --from unit-osd-0 --to=")
	c.expect("Storage 7 ListFilesystems", `{"filters":[{}]}`, `"owner-tag":""`)
	sh.expectFailure("sandbox link --rewrite 1 --from a", "need each other")
	sh.expectFailure("sandbox link --from a --to b", "need each other")
}
