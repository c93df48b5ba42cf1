package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

var (
	update    = flag.Bool("update", false, "rewrite the expected output of the offline scripts")
	stockJuju = flag.Bool("stock", false, "the juju among the tools is Juju's own, and so can deploy a bundle")
)

// TestScripts goes through the stand-in for juju, to the plugin, to the sandbox. Each
// script has a model of its own, named by $MODEL, and finds the frozen records under $RECORDS.
//
// The scripts of release 74f4911 passed on Juju's own server, and so are the record of
// what Juju does. When one fails, suspect the plugin or the sandbox before the script.
func TestScripts(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	runScripts(t, sandbox.Release, sandbox.Open)
}

func TestScriptsOnOldestJuju(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	const oldest = "3.1"
	runScripts(t, oldest, startSandbox(t, oldest).Open)
}

func runScripts(t *testing.T, release string, open func(dir string) (*testbed.Session, error)) {
	t.Helper()
	records, err := filepath.Abs("../internal/record/testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scripts("script", release, func(env *testscript.Env) error {
		env.Setenv("RECORDS", records)
		_, err := openSession(env, open)
		return err
	}))
}

// openSession gives a script a session of its own, until it ends.
func openSession(env *testscript.Env, open func(dir string) (*testbed.Session, error)) (*testbed.Session, error) {
	session, err := open(env.WorkDir)
	if err != nil {
		return nil, err
	}
	env.Vars = append(append(env.Vars, session.Env...), "MODEL="+session.Model)
	env.Defer(func() {
		if err := session.Close(); err != nil {
			env.T().Fatal(err)
		}
	})
	return session, nil
}

// TestOfflineScripts needs nothing but Go.
func TestOfflineScripts(t *testing.T) {
	t.Parallel()
	params := scripts("offline", "", func(env *testscript.Env) error {
		env.Setenv("JUJU_DATA", filepath.Join(env.WorkDir, ".juju"))
		env.Setenv("CHARMHUB_URL", "http://127.0.0.1:1")
		return nil
	})
	params.UpdateScripts = *update
	testscript.Run(t, params)
}

// condition adds [juju3.1] and [juju4], which hold when the sandbox imitates that
// release; [updates-storage], for one that can change a live storage directive; and
// [stock], which does not hold with the stand-in for juju.
func condition(release, name string) (bool, error) {
	switch name {
	case "juju3.1":
		return release == "3.1", nil
	case "juju4":
		return strings.HasPrefix(release, "4."), nil
	case "updates-storage":
		return release == "3.6", nil
	case "stock":
		return *stockJuju, nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

func scripts(dir, release string, setup func(*testscript.Env) error) testscript.Params {
	return testscript.Params{
		Dir: filepath.Join("testdata", dir),
		Setup: func(env *testscript.Env) error {
			env.Values[conversationKey{}] = new(conversation)
			return setup(env)
		},
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Condition:           func(name string) (bool, error) { return condition(release, name) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":       exits,
			"unwritten":   unwritten,
			"setenv":      setenv,
			"capture":     capture,
			"expand":      expand,
			"zip":         zipDir,
			"units":       units,
			"placed":      placed,
			"begin":       begin,
			"awaits":      awaits,
			"poll":        poll,
			"answer":      answer,
			"interrupt":   interrupt,
			"crash":       crash,
			"ends":        ends,
			"annotations": listAnnotations,
			"annotate":    annotate,
			"damage":      damage,
			"collect":     collect,
			"hasfields":   hasFields,
		},
	}
}
