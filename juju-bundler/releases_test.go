package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestJuju29IsRefusedBeforeAnyCall holds because 2.9 would carry out a dry run's removals.
func TestJuju29IsRefusedBeforeAnyCall(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	r := openRig(t, startSandbox(t, "2.9").Open, shopBundle)
	for _, args := range [][]string{{"deploy"}, {"deploy", "--prune", "--dry-run"}, {"remove", "--no-prompt"}} {
		var err error
		calls, _ := r.traffic(func() { err = r.bundler(args[0], args[1:]...) })
		if err == nil || !strings.Contains(err.Error(), "runs Juju 2.9") || !slices.Equal(slices.Compact(calls), []string{"Admin.Login"}) {
			t.Errorf("%v called %v, and gave %v", args, calls, err)
		}
	}
}

// TestSecretsAreComparedWhereJujuHasNoChecksums matters because each write there makes
// a revision, and runs a hook on every unit that reads the secret.
func TestSecretsAreComparedWhereJujuHasNoChecksums(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	r := openRig(t, startSandbox(t, "3.5").Open, filepath.Join(t.TempDir(), "bundle.yaml"))
	state := func(password string) {
		r.check(os.WriteFile(r.bundle, []byte("{secrets: {users: {content: {admin: "+password+"}}}, applications: {db: {charm: db}}}"), 0o600))
	}
	state("first")
	r.check(r.published().bundler("deploy"))
	r.wantNoChanges()

	state("second")
	r.must("sandbox", "link", "--ignore", "Secrets.UpdateSecrets")
	if err := r.bundler("deploy"); err == nil || !strings.Contains(err.Error(), "does not show") || strings.Contains(err.Error(), "second") {
		t.Errorf("an update that was ignored gave %v", err)
	}
	r.check(r.bundler("deploy"))
	r.wantNoChanges()

	reader := filepath.Join(r.Dir, "reader")
	r.must("sandbox", "add-user", "reader", reader)
	r.Env = append(r.Env, "JUJU_DATA="+reader)
	if err := r.bundler("diff"); err == nil || !strings.Contains(err.Error(), "not checked: the content of secret users") {
		t.Errorf("a reader's diff gave %v", err)
	}
}

// TestControllerThatLacksAFacadeIsRefusedFirst hides, one at a time, each facade that a
// deploy calls. The run may do without it, and otherwise changes nothing.
func TestControllerThatLacksAFacadeIsRefusedFirst(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	for _, j := range []*job{firstDeploy, podsDeploy} {
		facades := map[string]bool{}
		for _, call := range j.reference(t).calls {
			facade, _, _ := strings.Cut(call, ".")
			facades[facade] = facade != "Admin" && facade != "HTTP"
		}
		for facade, canHide := range facades {
			if !canHide {
				continue
			}
			t.Run(j.name+"/"+facade, func(t *testing.T) {
				t.Parallel()
				r := j.prepare(t)
				r.must("sandbox", "link", "--hide-facade", facade+"=99")
				var err error
				_, writes := r.traffic(func() { err = r.bundler("deploy") })
				if err == nil {
					r.must("sandbox", "link", "--reset")
					j.wantDone(r)
				} else if !strings.Contains(err.Error(), "no version of the "+facade+" API") || count(writes, "Charms.AddCharm") < len(writes) {
					t.Errorf("it wrote %v, and gave %v", writes, err)
				}
			})
		}
	}
}
