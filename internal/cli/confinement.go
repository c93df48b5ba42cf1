package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/juju/juju/juju/osenv"
)

// storeError is a failure to get to the model, which begins at the client store.
type storeError struct{ error }

func (e *storeError) Unwrap() error { return e.error }

// explainConfinement adds the cause and the cure to an error that a snap's
// confinement may be behind. Run by the juju snap, Bundler is under that one's.
func explainConfinement(err error) error {
	snap := os.Getenv("SNAP_NAME")
	if err == nil || snap == "" {
		return err
	}
	if _, connecting := errors.AsType[*storeError](err); connecting {
		store := osenv.JujuXDGDataHomeDir()
		if _, readErr := os.ReadDir(store); !errors.Is(readErr, fs.ErrPermission) {
			return err
		}
		return fmt.Errorf("%w\nThe %s snap is confined, and may not read the client store in %s.\n"+
			"Run: sudo snap connect %s:dot-local-share-juju\nA store elsewhere must be in your home, under no hidden directory", err, snap, store, snap)
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w\nThe %s snap is confined: it sees only your home, less its hidden files, and has a /tmp of its own.\n"+
			"Move the file into your home, or give a bundle on standard input: juju bundler deploy - < bundle.yaml", err, snap)
	}
	return err
}
