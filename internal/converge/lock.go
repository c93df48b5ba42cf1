package converge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock keeps other runs on this host out of the model. The operating system
// holds it, so it cannot outlive the process.
func (s *Session) lock(ctx context.Context) (unlock func(), err error) {
	type outcome struct {
		file *lockedfile.File
		err  error
	}
	// Locking cannot be cancelled. If it is abandoned, the process is ending.
	locked := make(chan outcome, 1)
	go func() {
		// TMPDIR is a second choice, since two users or jobs seldom share one.
		name := "juju-bundler-" + s.Client.UUID + ".lock"
		file, err := lockFile(filepath.Join("/tmp", name))
		if err != nil {
			file, err = lockFile(filepath.Join(os.TempDir(), name))
		}
		locked <- outcome{file, err}
	}()
	defer s.Observer.Waiting(nil)
	reasons := []string{"another run on this host to finish with the model"}
	for {
		select {
		case o := <-locked:
			if o.err != nil {
				return nil, fmt.Errorf("cannot lock the model against other runs: %w", o.err)
			}
			// Nothing was written, so there is nothing that closing could lose.
			return func() { _ = o.file.Close() }, nil
		case <-time.After(pollEvery):
			s.Observer.Waiting(reasons)
		case <-ctx.Done():
			return nil, &Unmet{context.Cause(ctx), reasons}
		}
	}
}

// lockFile shares one empty file among all users. In a sticky directory, Linux
// refuses O_CREATE on another user's file, so it is only ever created afresh.
func lockFile(path string) (*lockedfile.File, error) {
	created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = errors.Join(created.Chmod(0o666), created.Close())
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return lockedfile.OpenFile(path, os.O_RDWR, 0)
}
