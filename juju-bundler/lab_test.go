package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestLabScripts runs scripts whose expectations were met by real agents, under a
// bootstrapped Juju 3.6.11 on a manual cloud. Only the commands that reach a host or the
// controller's process have been changed, to the sandbox's own.
//
// They are the record of what agents do. When one fails, suspect the plugin or the
// sandbox before the script.
func TestLabScripts(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	charms := layOutLabCharms(t)
	params := scripts("lab", sandbox.Release, func(env *testscript.Env) error {
		session, err := openSession(env, sandbox.Open)
		if err != nil {
			return err
		}
		manual, err := session.Run("sandbox", "add-model", "lab", "--manual", "--unique")
		if err != nil {
			return err
		}
		_, err = session.Run("juju", "switch", strings.TrimSpace(manual))
		errs := []error{err}
		for _, dir := range charms {
			for revision := 1; revision <= 3; revision++ {
				args := []string{"publish-charm", dir, "--scripted", "--revision", strconv.Itoa(revision)}
				if filepath.Base(dir) == "files" {
					args = append(args, "--resource", "data="+strconv.Itoa(revision))
				}
				_, err := session.Run("sandbox", args...)
				errs = append(errs, err)
			}
		}
		return errors.Join(errs...)
	})
	params.Cmds["hosts"] = hosts
	testscript.Run(t, params)
}

// layOutLabCharms returns a directory for each charm. They differ only in their metadata.
func layOutLabCharms(t *testing.T) []string {
	t.Helper()
	var dirs []string
	for _, name := range []string{"db", "files", "monitor", "web"} {
		dir := filepath.Join(t.TempDir(), name)
		metadata, metadataErr := os.ReadFile("testdata/lab/charms/" + name + ".yaml")
		config, configErr := os.ReadFile("testdata/lab/charms/config.yaml")
		if err := errors.Join(metadataErr, configErr, os.Mkdir(dir, 0o700),
			os.WriteFile(filepath.Join(dir, "metadata.yaml"), metadata, 0o600),
			os.WriteFile(filepath.Join(dir, "config.yaml"), config, 0o600),
		); err != nil {
			t.Fatal(err)
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

// hosts NAME... enrols hosts in the model.
func hosts(ts *testscript.TestScript, negated bool, names []string) {
	if negated || len(names) == 0 {
		ts.Fatalf("usage: hosts NAME...")
	}
	for _, name := range names {
		ask(ts, "sandbox", "add-machine", "--hostname", name)
	}
}
