package hostlock_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/hostlock"
)

func at(t *testing.T, path string) *hostlock.Lock {
	t.Helper()
	lock, err := hostlock.At(path)
	if err != nil {
		t.Fatal(err)
	}
	return lock
}

func TestOneRunHoldsItAndTheNextKnowsThatOneHasEnded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first, second := at(t, path), at(t, path)
	if locked, ended, err := first.TryLock("one"); !locked || len(ended) > 0 || err != nil {
		t.Fatalf("the first run got %t, %q, %v", locked, ended, err)
	}
	if locked, ended, err := second.TryLock("two"); locked || len(ended) > 0 || err != nil {
		t.Fatalf("while it is held, the second run got %t, %q, %v", locked, ended, err)
	}
	if err := first.Unlock(); err != nil {
		t.Fatal(err)
	}
	if locked, ended, err := second.TryLock("two"); !locked || !slices.Equal(ended, []string{"one"}) || err != nil {
		t.Fatalf("once it is free, the second run got %t, %q, %v", locked, ended, err)
	}
}

func TestLinkInPlaceOfTheFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	other, path := filepath.Join(dir, "other"), filepath.Join(dir, "lock")
	if err := errors.Join(os.WriteFile(other, nil, 0o600), os.Symlink(other, path)); err != nil {
		t.Fatal(err)
	}
	if _, err := hostlock.At(path); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got error %v", err)
	}
}
