package charms

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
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
	if f.metadata, err = metadataOf(f.Charm); err != nil {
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

func metadataOf(local *charmfile.Charm) (*Metadata, error) {
	bases, err := charm.ComputedBases(local.Meta, local.Manifest)
	if err != nil {
		return nil, err
	}
	metadata := &Metadata{
		Meta: local.Meta, Config: local.Config, Profile: local.Profile,
		Bases: bases, Format: charm.MetaFormat(local.Meta, local.Manifest),
	}
	if local.Manifest != nil {
		metadata.Builds = local.Manifest.Bases
	}
	return metadata, nil
}
