// Package trimpath lets a program that imports Juju's test fixtures start when
// it was built with -trimpath, and so run without Juju's source.
//
// Juju's testcharms package panics as it initialises unless two directories
// exist beside its own source file, whose path is then a relative one. This
// package moves to a directory where they do, until Leave is called.
//
// Go initialises packages in order of import path once their imports are done.
// This one sorts before testcharms, and must import nothing that it does not.
package trimpath

import (
	"os"
	"path/filepath"
	"runtime/debug"
)

const jujuModule = "github.com/juju/juju"

var original, decoy string

func init() {
	if err := enter(); err != nil {
		panic("cannot prepare for Juju's test fixtures: " + err.Error())
	}
}

func enter() (err error) {
	if original, err = os.Getwd(); err != nil {
		return err
	}
	if decoy, err = os.MkdirTemp("", "juju-sandbox-"); err != nil {
		return err
	}
	for _, name := range []string{"charm-repo", "charm-hub"} {
		if err := os.MkdirAll(filepath.Join(decoy, jujuModule+"@"+jujuVersion(), "testcharms", name), 0o700); err != nil {
			return err
		}
	}
	return os.Chdir(decoy)
}

func jujuVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == jujuModule {
				return module.Version
			}
		}
	}
	return ""
}

// Leave restores the working directory. Call it from the init function of a
// package that imports the fixtures.
func Leave() error {
	if err := os.Chdir(original); err != nil {
		return err
	}
	return os.RemoveAll(decoy)
}
