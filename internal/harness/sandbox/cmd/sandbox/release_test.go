package main

import (
	"errors"
	"testing"
)

func newShellOf(t *testing.T, release string, files map[string]string, flags ...string) *shell {
	t.Helper()
	t.Parallel()
	s, err := startServer(t.TempDir(), append(flags, "--juju", release)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(s.stdin.Close(), s.cmd.Wait()); err != nil {
			t.Error(err)
		}
	})
	return s.newShell(t, files)
}

func TestTheStandInWorksOnEachRelease(t *testing.T) {
	const post, put = "HTTP.PUT charms HTTP.POST charms", "HTTP.PUT charms Application.Deploy"
	for release, want := range map[string]struct{ version, upload string }{
		"3.1": {"3.1.10", post}, "3.3": {"3.3.7", post}, "3.5": {"3.5.5", put}, "3.6.0": {"3.6.0", put},
	} {
		t.Run(release, func(t *testing.T) {
			files := localCharm()
			files["db/metadata.yaml"] = "{name: db, charm-user: root, provides: {sql: sql}, storage: {data: {type: filesystem}}}"
			files["new/metadata.yaml"] = "{name: new, assumes: [juju >= 3.6.1]}"
			sh := newShellOf(t, release, files)
			sh.run("juju deploy ./app")
			sh.expect("sandbox calls --writes", want.upload)
			sh.run("sandbox publish-charm db", "sandbox publish-charm new", "juju deploy db", "juju offer db:sql")
			sh.run("sandbox publish-charm db", "juju refresh db", "juju show-offer "+sh.model+".db", "juju export-bundle")
			sh.expect("juju status --format json", want.version, `"charm-rev":2`, `"charm-name":"db"`)
			sh.expectFailure("juju deploy new", "supports version "+want.version)
			if release == "3.1" {
				sh.expectFailure("juju add-secret s key=1", "too old")
				return
			}
			sh.run("juju add-secret s key=1", "juju grant-secret s db", "juju show-secret s")
		})
	}
}

func TestIgnoredPostChangesNothing(t *testing.T) {
	sh := newShellOf(t, "3.1", localCharm())
	sh.run("sandbox link --ignore HTTP.POST")
	sh.expectFailure("juju deploy ./app", `charm "local:app-0" not found`)
}
