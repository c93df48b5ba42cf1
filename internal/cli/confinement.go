package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/juju-bundler/juju-bundler/internal/controller"
)

// storeError is a failure to get to the model, which begins at the client store.
type storeError struct{ error }

func (e *storeError) Unwrap() error { return e.error }

// explainConfinement adds the cause and the cure to an error that a snap's
// confinement may be behind. Run by the juju snap, Bundler is under that one's.
func explainConfinement(err error) error {
	snap := os.Getenv("SNAP_NAME")
	if snap != "juju" && snap != "juju-bundler" {
		// Classic snaps, such as editors, leave their name in their terminals.
		return err
	}
	var advice string
	if _, connecting := errors.AsType[*storeError](err); connecting {
		advice = storeAdvice(snap)
	} else if hidden(err) {
		// AppArmor can deny a file that the shell opened, but not a pipe.
		advice = reach(snap) + "\nMove the file into your home, or pipe a bundle in: cat bundle.yaml | " + invocation(snap) + " deploy -"
	}
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

// storeAdvice looks for itself, since a store that is hidden reads as an empty one.
func storeAdvice(snap string) string {
	store := filepath.Clean(controller.StoreDir())
	_, err := os.ReadDir(store)
	usual := store == filepath.Join(os.Getenv("SNAP_REAL_HOME"), ".local", "share", "juju")
	switch {
	case usual && errors.Is(err, fs.ErrPermission):
		return fmt.Sprintf("The %s snap is confined, and may not read the client store in %s.\n"+
			"Run: sudo snap connect %[1]s:dot-local-share-juju", snap, store)
	case !usual && hidden(err):
		return fmt.Sprintf("%s\nMove the client store in %s to ~/.local/share/juju, or set JUJU_DATA to one that it can see.", reach(snap), store)
	}
	return ""
}

// hidden reports whether err is how confinement would show. What is outside a
// snap's mount namespace does not exist, and the rest is denied.
func hidden(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

func reach(snap string) string {
	return "The " + snap + " snap is confined: it sees only your home, except its hidden files, and has a /tmp of its own."
}

func invocation(snap string) string {
	if snap == "juju" {
		return "juju bundler"
	}
	return snap
}
