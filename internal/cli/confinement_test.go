//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/juju/cmd/v3"
	"github.com/juju/loggo"
)

// File modes stand in for AppArmor here: a denial by either is EACCES.
func TestConfinementIsExplained(t *testing.T) {
	const (
		usualStore = ".local/share/juju"
		connect    = "Run: sudo snap connect juju-bundler:dot-local-share-juju"
		moveFile   = "Move the file into your home"
		moveStore  = "Move the client store in "
	)
	for _, test := range []struct {
		name, snap, command string
		// Both are relative to a home that holds bundle.yaml and two empty stores.
		denied, jujuData string
		// An empty advice means that confinement must not be blamed.
		cause, advice string
	}{
		{name: "denied bundle", snap: "juju-bundler", command: "render bundle.yaml", denied: "bundle.yaml",
			cause: "bundle.yaml: permission denied", advice: "cat bundle.yaml | juju-bundler deploy -"},
		{name: "invisible bundle under the juju snap", snap: "juju", command: "deploy ./absent.yaml",
			cause: "absent.yaml: no such file", advice: "cat bundle.yaml | juju bundler deploy -"},
		{name: "invisible overlay", snap: "juju-bundler", command: "render bundle.yaml --overlay absent.yaml",
			cause: "absent.yaml: no such file", advice: moveFile},
		{name: "invisible machine map", snap: "juju-bundler", command: "deploy bundle.yaml --map-machines @absent.yaml",
			cause: "absent.yaml: no such file", advice: moveFile},
		{name: "invisible status", snap: "juju-bundler", command: "diff bundle.yaml --from-status absent.json",
			cause: "absent.json: no such file", advice: moveFile},
		{name: "unconnected store", snap: "juju-bundler", command: "deploy bundle.yaml", denied: usualStore,
			cause: "permission denied", advice: connect},
		{name: "unconnected store and a named model", snap: "juju-bundler", command: "wait -m prod:shop", denied: usualStore,
			cause: "permission denied", advice: connect},
		{name: "denied store elsewhere", snap: "juju-bundler", command: "deploy bundle.yaml", jujuData: ".store", denied: ".store",
			cause: "permission denied", advice: moveStore},
		{name: "invisible store", snap: "juju", command: "deploy bundle.yaml", jujuData: "absent",
			cause: "No controllers registered", advice: moveStore},
		{name: "readable store", snap: "juju-bundler", command: "deploy bundle.yaml",
			cause: "No controllers registered"},
		{name: "no snap", command: "render bundle.yaml", denied: "bundle.yaml",
			cause: "bundle.yaml: permission denied"},
		{name: "terminal of a classic snap", snap: "code", command: "render ./absent.yaml",
			cause: "absent.yaml: no such file"},
	} {
		t.Run(test.name, func(t *testing.T) {
			home := unprivilegedHome(t)
			must(t, os.MkdirAll(usualStore, 0o700), os.Mkdir(".store", 0o700),
				os.WriteFile("bundle.yaml", []byte("applications: {db: {charm: postgresql}}"), 0o600))
			if test.denied != "" {
				must(t, os.Chmod(test.denied, 0))
				t.Cleanup(func() { must(t, os.Chmod(test.denied, 0o700)) })
			}
			for name, value := range map[string]string{
				"SNAP_NAME": test.snap, "SNAP_REAL_HOME": home, "HOME": filepath.Join(home, "snap"), "TMPDIR": home,
				"JUJU_DATA": test.jujuData, "XDG_DATA_HOME": "", "JUJU_MODEL": "", "JUJU_CONTROLLER": "",
			} {
				t.Setenv(name, value)
			}

			got, code := runCommandLine(strings.Fields(test.command)...)

			if code == 0 || !strings.Contains(got, test.cause) || !strings.Contains(got, test.advice) {
				t.Errorf("want a failure that says %q and %q, got exit %d and:\n%s", test.cause, test.advice, code, got)
			}
			if blamed := strings.Contains(got, "The "+test.snap+" snap is confined"); blamed != (test.advice != "") {
				t.Errorf("confinement is blamed: %t, in:\n%s", blamed, got)
			}
		})
	}
}

// unprivilegedHome moves to a new directory, as a user whom file modes bind.
// That changes the whole process, and Chdir refuses a parallel test.
func unprivilegedHome(t *testing.T) string {
	const nobody = 65534
	// Not t.TempDir, whose parent only its maker may enter.
	home, err := os.MkdirTemp("/tmp", "confinement")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	t.Chdir(home)
	if os.Geteuid() == 0 {
		must(t, os.Chown(home, nobody, nobody), syscall.Seteuid(nobody))
		t.Cleanup(func() { must(t, syscall.Seteuid(0)) })
	}
	return home
}

// runCommandLine returns both streams as one, and the exit code.
func runCommandLine(args ...string) (string, int) {
	// Juju's library registers a global log writer, and fails if it is there already.
	defer loggo.ResetWriters()
	var output strings.Builder
	code := cmd.Main(newSuperCommand(), &cmd.Context{Dir: ".", Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output}, args)
	return output.String(), code
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}
