package main

import (
	"debug/elf"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// snapVariable names the snap to test, which "make test" packs.
const snapVariable = "BUNDLER_SNAP"

// snapMetadata is what matters here of a snap.yaml or a snapcraft.yaml.
type snapMetadata struct {
	Name, Version, Confinement string
	Apps                       map[string]struct {
		Command, Completer string
		Plugs              []string
		Environment        map[string]string
	}
	Plugs, Slots map[string]struct {
		Interface, Content, Target string
		Read, Write                []string
	}
}

// TestSnapFitsTheJujuSnap checks all that can be checked with no snapd to install, connect and
// confine the snap. testdata/juju-snap.yaml describes the juju snap, which it must fit.
func TestSnapFitsTheJujuSnap(t *testing.T) {
	file := os.Getenv(snapVariable)
	if file == "" {
		t.Skip(`this needs a snap: install snapd and squashfs-tools and run "make test", or set ` + snapVariable)
	}
	t.Parallel()
	root := filepath.Join(t.TempDir(), "root")
	hostOutput(t, "unsquashfs", "-dest", root, file)
	ours := readSnapMetadata(t, filepath.Join(root, "meta", "snap.yaml"))
	jujus := readSnapMetadata(t, filepath.Join("testdata", "juju-snap.yaml"))
	app := ours.Apps[ours.Name]
	binary := filepath.Join(root, app.Command)

	t.Run("files", func(t *testing.T) {
		want := map[string]string{
			".":                          "drwxr-xr-x root/root",
			"bin":                        "drwxr-xr-x root/root",
			"bin/juju-bundler":           "-rwxr-xr-x root/root",
			"meta":                       "drwxr-xr-x root/root",
			"meta/snap.yaml":             "-rw-r--r-- root/root",
			"share":                      "drwxr-xr-x root/root",
			"share/juju-bundler":         "drwxr-xr-x root/root",
			"share/juju-bundler/LICENSE": "-rw-r--r-- root/root",
			app.Completer:                "-rw-r--r-- root/root",
		}
		got := map[string]string{}
		for line := range strings.Lines(hostOutput(t, "unsquashfs", "-lls", "-dest", ".", file)) {
			if fields := strings.Fields(line); len(fields) == 6 {
				got[filepath.Clean(fields[5])] = fields[0] + " " + fields[1]
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	})

	t.Run("static", func(t *testing.T) {
		program, err := elf.Open(binary)
		if err != nil {
			t.Fatal(err)
		}
		defer program.Close()
		if program.Section(".interp") != nil {
			t.Error("the binary needs a loader, and the juju snap's base may have another")
		}
		if _, err := program.Symbols(); !errors.Is(err, elf.ErrNoSymbols) {
			t.Errorf("the binary is not stripped: %v", err)
		}
	})

	t.Run("version", func(t *testing.T) {
		if got, want := hostOutput(t, binary, "version"), ours.Version+" (speaks Juju 3.1 to 3.6, and 4.0)"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})

	t.Run("completion", func(t *testing.T) {
		// This is how snapd finds the function to call.
		got := hostOutput(t, "bash", "-c", `source "$0" && complete -p "$1"`, filepath.Join(root, app.Completer), ours.Name)
		if !strings.Contains(got, " -F ") {
			t.Errorf("no function completes %s: %s", ours.Name, got)
		}
	})

	t.Run("interfaces", func(t *testing.T) {
		if ours.Confinement != "strict" {
			t.Errorf("confinement is %q", ours.Confinement)
		}
		for _, plug := range []string{"network", "network-bind", "home", "dot-local-share-juju"} {
			if !slices.Contains(app.Plugs, plug) {
				t.Errorf("the app lacks the plug %s", plug)
			}
		}
		if got, want := ours.Plugs["dot-local-share-juju"], jujus.Plugs["dot-local-share-juju"]; got.Interface != want.Interface || !slices.Equal(got.Write, want.Write) {
			t.Errorf("the plug for the client store is %+v, and juju's is %+v", got, want)
		}
		if slot, plug := ours.Slots["jaas-plugin"], jujus.Plugs["jaas-plugin"]; slot.Interface != "content" || slot.Content != plug.Content {
			t.Errorf("the slot %+v does not fit juju's plug %+v", slot, plug)
		}
	})

	t.Run("run by the juju snap", func(t *testing.T) {
		session, connect := fakeJujuSnap(t, jujus)
		bundle, err := filepath.Abs("../testdata/shop/bundle.yaml")
		if err != nil {
			t.Fatal(err)
		}
		run := func(command string, args ...string) string {
			t.Helper()
			output, err := session.Run(command, args...)
			if err != nil {
				t.Fatal(err)
			}
			return output
		}
		run("sandbox", "publish", bundle)
		run("sandbox", "add-machine", "--id", "4")
		run("sandbox", "add-machine", "--id", "7")

		if _, err := session.Run("juju", "bundler", "version"); err == nil || !strings.Contains(err.Error(), "is not a juju command") {
			t.Fatalf("before the slot is connected, want an unknown command, got: %v", err)
		}
		shared := ours.Slots["jaas-plugin"].Read
		if len(shared) != 1 {
			t.Fatalf("the slot shares %q, and only a single directory lands on juju's PATH", shared)
		}
		connect(strings.Replace(shared[0], "$SNAP", root, 1))

		_, err = session.Run("juju", "bundler", "diff", bundle)
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 {
			t.Fatalf("before the deploy, want diff to exit 3, got: %v", err)
		}
		run("juju", "bundler", "deploy", bundle, "--map-machines", "0=4,1=node-7", "--no-new-machines")
		if status := run("juju", "status", "--format", "oneline"); !strings.Contains(status, "192.0.2.14") || !strings.Contains(status, "192.0.2.17") {
			t.Errorf("want units at the addresses of machines 4 and 7, got:\n%s", status)
		}

		// Snaps usually run with no JUJU_DATA, and find the store through SNAP_REAL_HOME.
		session.Env = slices.DeleteFunc(session.Env, func(v string) bool { return strings.HasPrefix(v, "JUJU_DATA=") })
		run(binary, "diff", bundle)
	})
}

// fakeJujuSnap opens a session whose environment is the one that snapd gives the
// juju snap. connect does what connecting a directory to its content plug would.
func fakeJujuSnap(t *testing.T, juju snapMetadata) (_ *testbed.Session, connect func(dir string)) {
	home, snap := t.TempDir(), t.TempDir()
	needSandbox(t)
	session, err := sandbox.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	opened := *session
	t.Cleanup(func() {
		if err := opened.Close(); err != nil {
			t.Error(err)
		}
	})
	// snap-confine discards the caller's PATH, for the directories of the base snap.
	expand := strings.NewReplacer("$SNAP", snap, "$PATH", t.TempDir(), "/snap/bin", t.TempDir()).Replace
	session.Env = slices.Concat(session.Env, []string{
		"PATH=" + expand(juju.Apps["juju"].Environment["PATH"]),
		"SNAP=" + snap, "SNAP_NAME=juju", "SNAP_REAL_HOME=" + home, "HOME=" + t.TempDir(),
	})
	link := func(target, name string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), fs.ModePerm), os.Symlink(target, name)); err != nil {
			t.Fatal(err)
		}
	}
	link(filepath.Join(home, ".juju"), filepath.Join(home, ".local", "share", "juju"))
	return session, func(dir string) { link(dir, expand(juju.Plugs["jaas-plugin"].Target)) }
}

func readSnapMetadata(t *testing.T, path string) (metadata snapMetadata) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err := errors.Join(err, yaml.Unmarshal(text, &metadata)); err != nil {
		t.Fatal(err)
	}
	return metadata
}

// hostOutput runs a program outside the sandbox.
func hostOutput(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(name, args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}
