// Package mongod finds a MongoDB server that Juju can run on, installing one
// if it must.
package mongod

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const (
	// Variable is the environment variable that names a mongod, as in Juju's
	// own tests.
	Variable = "JUJU_MONGOD"

	snapPath = "/snap/bin/juju-db.mongod"
	// Juju's change watcher does not work on the 4.2 that conda-forge also has.
	condaSpec = "mongodb=5.0"
)

// ErrMissing means that no mongod is installed.
var ErrMissing = errors.New(`no mongod is installed. Do one of these:
  - install micromamba, mamba or conda, and the sandbox will fetch ` + condaSpec + ` from conda-forge
  - run: sudo snap install juju-db --channel 4.4/stable
  - set ` + Variable + ` to the path of a mongod, version 4.4 or 5.0`)

// Find returns the path of an installed mongod, or ErrMissing.
func Find() (string, error) {
	if name := os.Getenv(Variable); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("cannot use %s: %w", Variable, err)
		}
		return filepath.Abs(path)
	}
	if _, err := exec.LookPath(snapPath); err == nil {
		return snapPath, nil
	}
	prefix, err := cachePrefix()
	if err != nil {
		return "", err
	}
	if path, err := exec.LookPath(filepath.Join(prefix, "bin", "mongod")); err == nil {
		return path, nil
	}
	return "", ErrMissing
}

// Ensure is Find, but installs a missing mongod into the user's cache,
// reporting on progress.
func Ensure(ctx context.Context, progress io.Writer) (string, error) {
	if path, err := Find(); !errors.Is(err, ErrMissing) {
		return path, err
	}
	prefix, err := cachePrefix()
	if err != nil {
		return "", err
	}
	lock, err := lockFile(prefix + ".lock")
	if err != nil {
		return "", fmt.Errorf("cannot lock the cache: %w", err)
	}
	defer func() { _ = lock.Close() }()
	// Another process may have installed it while this one waited.
	if path, err := Find(); !errors.Is(err, ErrMissing) {
		return path, err
	}
	if err := install(ctx, prefix, progress); err != nil {
		return "", fmt.Errorf("cannot get MongoDB: %w", err)
	}
	return Find()
}

func cachePrefix() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("cannot find the cache directory: %w", err)
	}
	return filepath.Join(cache, "juju-bundler", "mongodb"), nil
}

func lockFile(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func install(ctx context.Context, prefix string, progress io.Writer) error {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		tool, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		_, _ = fmt.Fprintf(progress, "Installing %s from conda-forge into %s\n", condaSpec, prefix)
		// These tools refuse a prefix that an interrupted run has left behind.
		if err := os.RemoveAll(prefix); err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, tool, "create", "--yes", "--quiet", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", condaSpec)
		cmd.Stdout, cmd.Stderr = progress, progress
		if err := cmd.Run(); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", name, err), os.RemoveAll(prefix))
		}
		return nil
	}
	return ErrMissing
}
