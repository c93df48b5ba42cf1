// Package hostlock keeps the runs on one host out of each other's way. The
// operating system holds the lock, so it cannot outlive its process.
package hostlock

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// remembered is how many earlier holders the lock's file names.
const remembered = 16

// Lock is the lock of one model.
type Lock struct {
	path string
	file *flock.Flock
}

// For returns the lock of a model, and makes its file if there is none.
func For(modelUUID string) (*Lock, error) {
	var errs []error
	// TMPDIR is a second choice, since two users or jobs seldom share one.
	for _, dir := range []string{"/tmp", os.TempDir()} {
		lock, err := At(filepath.Join(dir, "juju-bundler-"+modelUUID+".lock"))
		if err == nil {
			return lock, nil
		}
		errs = append(errs, err)
	}
	return nil, fmt.Errorf("cannot lock the model against other runs: %w", errors.Join(errs...))
}

// At returns the lock whose file is at path. All users share that file. In a sticky
// directory Linux refuses O_CREATE on another user's, so it is only ever created afresh.
func At(path string) (*Lock, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = errors.Join(file.Chmod(0o666), file.Close())
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if file, err = open(path); err != nil {
		return nil, err
	}
	return &Lock{path: path, file: flock.New(path, flock.SetFlag(os.O_RDWR))}, file.Close()
}

// open refuses a link, through which another user could have Bundler write elsewhere.
func open(path string) (*os.File, error) {
	before, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	opened, err := file.Stat()
	if err == nil && !os.SameFile(before, opened) {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// TryLock takes the lock for a run if it is free. It returns the last runs that
// held it, none of which is at work on the model.
func (l *Lock) TryLock(run string) (locked bool, ended []string, err error) {
	locked, err = l.file.TryLock()
	if err != nil {
		return false, nil, fmt.Errorf("cannot lock the model against other runs: %w", err)
	}
	if !locked {
		return false, nil, nil
	}
	// Without the names, a run only waits for a dead one's lease to lapse.
	ended, _ = l.addHolder(run)
	return true, ended, nil
}

func (l *Lock) addHolder(run string) (earlier []string, err error) {
	file, err := open(l.path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	text, err := io.ReadAll(io.LimitReader(file, 4096))
	if err != nil {
		return nil, err
	}
	earlier = strings.Fields(string(text))
	holders := strings.Join(append(slices.Clone(earlier[max(0, len(earlier)-remembered):]), run), "\n") + "\n"
	if _, err := file.WriteAt([]byte(holders), 0); err != nil {
		return earlier, err
	}
	return earlier, file.Truncate(int64(len(holders)))
}

// Unlock lets the next run in.
func (l *Lock) Unlock() error {
	return l.file.Unlock()
}
