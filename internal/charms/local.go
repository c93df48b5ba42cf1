package charms

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	corecharm "github.com/juju/juju/core/charm"
)

// Files is a charm directory or archive on this host.
type Files struct {
	Path  string
	Charm charm.Charm
	// Digest covers the paths, modes and contents of what would be uploaded.
	Digest   string
	metadata *Metadata
}

func readFiles(path string) (*Files, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read local charm: %w", err)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot read local charm %s: it is neither a directory nor a file", path)
	}
	f := &Files{Path: path}
	if err := f.read(); err != nil {
		return nil, fmt.Errorf("cannot read local charm %s: %w", path, err)
	}
	return f, nil
}

func (f *Files) read() (err error) {
	if f.Charm, err = charm.ReadCharm(f.Path); err != nil {
		return err
	}
	f.metadata = &Metadata{Meta: f.Charm.Meta(), Config: f.Charm.Config(), Format: charm.MetaFormat(f.Charm)}
	if manifest := f.Charm.Manifest(); manifest != nil {
		f.metadata.Builds = manifest.Bases
	}
	if profiler, ok := f.Charm.(charm.LXDProfiler); ok {
		f.metadata.Profile = profiler.LXDProfile()
	}
	if f.metadata.Bases, err = corecharm.ComputedBases(f.Charm); err != nil {
		return err
	}
	dir, isDir := f.Charm.(*charm.CharmDir)
	if !isDir {
		return f.digest(f.Path)
	}
	// Packing leaves out just what an upload would: .jujuignore, .git and so on.
	packed, err := os.CreateTemp("", "juju-bundler-*.charm")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.Remove(packed.Name())) }()
	if err := errors.Join(dir.ArchiveTo(packed), packed.Close()); err != nil {
		return err
	}
	return f.digest(packed.Name())
}

func (f *Files) digest(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	entries := slices.SortedFunc(slices.Values(archive.File), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	sum, runs := sha256.New(), false
	for _, entry := range entries {
		// Packing writes these two afresh, so they change when no file has.
		if entry.Name == "revision" || entry.Name == "version" || entry.Mode().IsDir() {
			continue
		}
		runs = runs || entry.Name == "dispatch" || strings.HasPrefix(entry.Name, "hooks/")
		fmt.Fprintf(sum, "%q %o %d\n", entry.Name, entry.Mode(), entry.UncompressedSize64)
		if err := copyEntry(sum, entry); err != nil {
			return err
		}
	}
	if !runs {
		return errors.New("it has neither hooks nor a dispatch file; a charm's source must be packed first")
	}
	f.Digest = fmt.Sprintf("sha256:%x", sum.Sum(nil))
	return nil
}

func copyEntry(w io.Writer, entry *zip.File) error {
	r, err := entry.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}
