// Package charm reads what a controller needs to know of a charm: its metadata,
// options, actions, bases and LXD profile.
package charm

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Charm is a charm without its code.
type Charm struct {
	Meta    *Meta
	Config  Config
	Actions Actions
	// Manifest is nil if the charm has no manifest.yaml.
	Manifest *Manifest
	// LXDProfile is nil if the charm has no lxd-profile.yaml.
	LXDProfile *LXDProfile
	// Revision and Version are the contents of the files of those names.
	Revision int
	Version  string
}

// ReadDir reads a charm's directory.
func ReadDir(dir string) (*Charm, error) { return Read(os.DirFS(dir)) }

// ReadPath reads a charm's directory, or its archive.
func ReadPath(path string) (*Charm, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return ReadDir(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ReadArchive(data)
}

// ReadArchive reads a packed charm.
func ReadArchive(data []byte) (*Charm, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("cannot open charm archive: %w", err)
	}
	return Read(archive)
}

// Read reads a charm's files. Only metadata.yaml is required.
func Read(files fs.FS) (*Charm, error) {
	var ch Charm
	err := errors.Join(
		readFile(files, "metadata.yaml", &ch.Meta, ParseMeta),
		readFile(files, "config.yaml", &ch.Config, ParseConfig),
		readFile(files, "actions.yaml", &ch.Actions, ParseActions),
		readFile(files, "manifest.yaml", &ch.Manifest, ParseManifest),
		readFile(files, "lxd-profile.yaml", &ch.LXDProfile, ParseLXDProfile),
		readFile(files, "revision", &ch.Revision, func(s string) (int, error) { return strconv.Atoi(strings.TrimSpace(s)) }),
		readFile(files, "version", &ch.Version, func(s string) (string, error) { return strings.TrimSpace(s), nil }),
	)
	if err != nil {
		return nil, err
	}
	if ch.Meta == nil {
		return nil, errors.New(`archive file "metadata.yaml" not found`)
	}
	return &ch, nil
}

// readFile leaves target alone if the file is absent.
func readFile[T any](files fs.FS, name string, target *T, parse func(string) (T, error)) error {
	data, err := fs.ReadFile(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		*target, err = parse(string(data))
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	return nil
}

// Bases lists the bases of the manifest or, if it has none, those of the
// metadata's series. It skips a series that Juju does not know.
func (c *Charm) Bases() []value.Base {
	var bases []value.Base
	if c.Manifest != nil && len(c.Manifest.Bases) > 0 {
		for _, platform := range c.Manifest.Bases {
			bases = append(bases, platform.Base)
		}
		return bases
	}
	for _, series := range c.Meta.Series {
		if base, err := value.SeriesBase(series); err == nil {
			bases = append(bases, base)
		}
	}
	return bases
}
