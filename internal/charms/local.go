package charms

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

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

// ArchiveName is that of a Charmhub charm's copy, as "juju download" has it too.
func ArchiveName(name string, revision int) string {
	return fmt.Sprintf("%s_r%d.charm", name, revision)
}

var archiveName = regexp.MustCompile(`^(.+)_r(\d+)\.charm$`)

func parseArchiveName(path string) (name string, revision int, ok bool) {
	parts := archiveName.FindStringSubmatch(filepath.Base(path))
	if parts == nil {
		return "", 0, false
	}
	revision, err := strconv.Atoi(parts[2])
	return parts[1], revision, err == nil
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
