package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

var update = flag.Bool("update", false, "rewrite the expected output of scripts and docs")

// TestScripts goes through stock juju, to the plugin, to a real API server. Each
// script has a model of its own, named by $MODEL.
func TestScripts(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	testscript.Run(t, scripts("script", func(env *testscript.Env) error {
		session, err := sandboxes.Open(env.WorkDir)
		if err != nil {
			return err
		}
		env.Vars = append(append(env.Vars, session.Env...), "MODEL="+session.Model)
		env.Defer(func() {
			if err := session.Close(); err != nil {
				env.T().Fatal(err)
			}
		})
		return nil
	}))
}

// TestOfflineScripts needs nothing but Go.
func TestOfflineScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("offline", func(env *testscript.Env) error {
		env.Setenv("JUJU_DATA", filepath.Join(env.WorkDir, ".juju"))
		return nil
	}))
}

// condition adds [juju4], which holds when the sandbox runs Juju 4.
func condition(name string) (bool, error) {
	if name != "juju4" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return testbed.IsJuju4(), nil
}

func scripts(dir string, setup func(*testscript.Env) error) testscript.Params {
	return testscript.Params{
		Dir: filepath.Join("testdata", dir),
		Setup: func(env *testscript.Env) error {
			env.Values[conversationKey{}] = new(conversation)
			return setup(env)
		},
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Condition:           condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":       exits,
			"unwritten":   unwritten,
			"setenv":      setenv,
			"expand":      expand,
			"zip":         zipDir,
			"units":       units,
			"begin":       begin,
			"awaits":      awaits,
			"answer":      answer,
			"interrupt":   interrupt,
			"crash":       crash,
			"ends":        ends,
			"annotations": listAnnotations,
			"damage":      damage,
			"collect":     collect,
			"hasfields":   hasFields,
		},
	}
}
