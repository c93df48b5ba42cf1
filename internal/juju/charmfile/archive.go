package charmfile

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// Archive is a charm as it is uploaded. It reads as the bytes of a zip file.
type Archive struct {
	*io.SectionReader
	// Entries are in the order of the file, and can be opened until Close.
	Entries []*zip.File

	file      *os.File
	temporary bool
}

// Archive opens the charm's archive, or packs its directory into a temporary one.
// It refuses a charm that has nothing for Juju to run.
func (c *Charm) Archive() (_ *Archive, err error) {
	a := &Archive{temporary: c.IsDir}
	if c.IsDir {
		a.file, err = os.CreateTemp("", "juju-bundler-*.charm")
	} else {
		a.file, err = os.Open(c.Path)
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, a.Close())
		}
	}()
	if c.IsDir {
		if err := c.pack(a.file); err != nil {
			return nil, err
		}
	}
	if err := a.list(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(a.Entries, isEntryPoint) {
		return nil, errors.New("it has neither hooks nor a dispatch file; a charm's source must be packed first")
	}
	return a, nil
}

func (a *Archive) list() error {
	info, err := a.file.Stat()
	if err != nil {
		return err
	}
	contents, err := zip.NewReader(a.file, info.Size())
	if err != nil {
		return err
	}
	a.SectionReader, a.Entries = io.NewSectionReader(a.file, 0, info.Size()), contents.File
	return nil
}

func isEntryPoint(entry *zip.File) bool {
	return !entry.Mode().IsDir() && (entry.Name == "dispatch" || strings.HasPrefix(entry.Name, "hooks/"))
}

// Close releases the archive, and removes it if it was packed from a directory.
func (a *Archive) Close() error {
	err := a.file.Close()
	if a.temporary {
		return errors.Join(err, os.Remove(a.file.Name()))
	}
	return err
}
