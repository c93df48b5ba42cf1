package main

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output of scripts and docs")

// TestScripts goes through stock juju, to the plugin, to a real API server. Each
// script has a model of its own, named by $MODEL.
func TestScripts(t *testing.T) {
	server := sandbox(t)
	t.Parallel()
	testscript.Run(t, scripts("script", func(env *testscript.Env) error {
		session, err := server.Open(env.WorkDir)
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

func scripts(dir string, setup func(*testscript.Env) error) testscript.Params {
	return testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		Setup:               setup,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     exits,
			"unwritten": unwritten,
			"setenv":    setenv,
			"expand":    expand,
			"zip":       zipDir,
			"units":     units,
		},
	}
}
