package fetch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// asideDir holds what is not whole yet. A fetch that is killed leaves it, and the next one clears it.
const asideDir = ".unfinished-fetch"

// Folder is the directory of a fetch. Names in it have slashes, and none can lead
// out of it, even through a link.
type Folder struct {
	root     *os.Root
	lock     *flock.Flock
	observer Observer
	asides   atomic.Int64
}

// Open makes the directory at an absolute path if there is none, and keeps other fetches out of it.
func Open(dir string, observer Observer) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{root: root, lock: flock.New(dir, flock.SetFlag(os.O_RDONLY)), observer: observer}
	locked, err := f.lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another fetch is writing there")
	}
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	if err := errors.Join(root.RemoveAll(asideDir), root.Mkdir(asideDir, 0o700)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close discards what is not whole.
func (f *Folder) Close() error {
	return errors.Join(f.root.RemoveAll(asideDir), f.lock.Unlock(), f.root.Close())
}

// path returns the absolute path of a name.
func (f *Folder) path(name string) string {
	return filepath.Join(f.root.Name(), filepath.FromSlash(name))
}

// nameOf returns the name of an absolute path, if that is in the folder.
func (f *Folder) nameOf(absolute string) (name string, inside bool) {
	relative, err := filepath.Rel(f.root.Name(), absolute)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// build has a file or a directory made aside, and then gives it its name.
func (f *Folder) build(name string, create func(aside string) error) error {
	aside := path.Join(asideDir, strconv.FormatInt(f.asides.Add(1), 10))
	// This frees a full disk at once. What it cannot remove, Close reports.
	defer func() { _ = f.root.RemoveAll(aside) }()
	if err := create(aside); err != nil {
		return err
	}
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return f.root.Rename(aside, name)
}

// write makes a file, or replaces it.
func (f *Folder) write(name string, mode fs.FileMode, fill func(io.Writer) error) error {
	err := f.build(name, func(aside string) error {
		file, err := f.root.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		if err = fill(file); err == nil {
			// Some disks only now find that they are full.
			err = file.Sync()
		}
		return errors.Join(err, file.Close())
	})
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		// The path would be the one aside, which has gone.
		return fmt.Errorf("cannot write it: %w", failed.Err)
	}
	return err
}

func (f *Folder) writeBytes(name string, mode fs.FileMode, data []byte) error {
	return f.write(name, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// has reports whether there is a file of a name. Anything else of that name is an error.
func (f *Folder) has(name string) (bool, error) {
	info, err := f.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err == nil && !info.Mode().IsRegular():
		return false, errInTheWay
	}
	return err == nil, f.blameLink(name, err)
}

// blameLink returns a clearer error than that of package os, if a name could not be reached for a link.
func (f *Folder) blameLink(name string, err error) error {
	for ; err != nil && name != "."; name = path.Dir(name) {
		if target, notLink := f.root.Readlink(name); notLink == nil {
			return fmt.Errorf("%s is a link to %s, and a fetch follows only relative links within its folder", name, target)
		}
	}
	return err
}

// read returns the contents of a small file, if there is one.
func (f *Folder) read(name string) (data []byte, has bool, err error) {
	if has, err = f.has(name); has {
		data, err = f.root.ReadFile(name)
	}
	return data, has && err == nil, err
}

// errInTheWay is that of a name which holds something that a fetch did not put there.
var errInTheWay = errors.New("something else has its name")
