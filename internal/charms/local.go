package charms

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/charmfile"
)

// Files is a charm directory or archive on this host.
type Files struct {
	Path  string
	Charm *charmfile.Charm
	// Digest covers the paths, modes and contents of what would be uploaded.
	Digest   string
	metadata *Metadata
}

func readFiles(path string) (*Files, error) {
	f := &Files{Path: path}
	if err := f.read(); err != nil {
		return nil, fmt.Errorf("cannot read local charm %s: %w", path, err)
	}
	return f, nil
}

func (f *Files) read() (err error) {
	if f.Charm, err = charmfile.Read(f.Path); err != nil {
		return err
	}
	if f.metadata, err = NewMetadata(f.Charm.Meta, f.Charm.Config, f.Charm.Actions, f.Charm.Manifest, f.Charm.Profile); err != nil {
		return err
	}
	// Packing leaves out just what an upload would: .jujuignore, .git and so on.
	archive, err := f.Charm.Archive()
	if err != nil {
		return err
	}
	f.Digest, err = digestOf(archive.Entries, f.Charm.IsDir)
	return errors.Join(err, archive.Close())
}
