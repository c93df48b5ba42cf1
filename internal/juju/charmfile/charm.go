// Package charmfile reads a charm from a directory or a zip archive, and packs it
// for upload as Juju's own client does.
package charmfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// maxFileSize bounds each file that is read whole. A small archive can hold a huge one.
const maxFileSize = 16 << 20

// Charm is a charm on this host.
type Charm struct {
	Path  string
	IsDir bool

	Meta    *charm.Meta
	Config  *charm.Config
	Actions charm.Actions
	// Manifest and Profile are nil if the charm has no such file.
	Manifest *charm.Manifest
	Profile  *charm.LXDProfile
	// Revision is only a request: the controller picks the revision of an upload.
	Revision int
}

// Read reads the charm in a directory or an archive.
func Read(path string) (*Charm, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return read(&Charm{Path: path, IsDir: true}, os.DirFS(path))
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is neither a directory nor a file")
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return read(&Charm{Path: path}, archive)
}

func read(c *Charm, files fs.FS) (*Charm, error) {
	var errs [6]error
	c.Meta, errs[0] = parseFile(files, "metadata.yaml", charm.ReadMeta)
	c.Config, errs[1] = parseFile(files, "config.yaml", charm.ReadConfig)
	c.Manifest, errs[2] = parseFile(files, "manifest.yaml", charm.ReadManifest)
	c.Profile, errs[3] = parseFile(files, "lxd-profile.yaml", charm.ReadLXDProfile)
	c.Revision, errs[4] = parseFile(files, "revision", readRevision)
	c.Actions, errs[5] = parseFile(files, "actions.yaml", charm.ReadActions)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if c.Meta == nil {
		return nil, errors.New("it has no metadata.yaml")
	}
	if err := charm.CheckFormat(c.Meta, c.Manifest); err != nil {
		return nil, err
	}
	c.Config = cmp.Or(c.Config, charm.NewConfig())
	return c, nil
}

// parseFile returns the zero value if there is no such file.
func parseFile[T any](files fs.FS, name string, parse func(io.Reader) (T, error)) (value T, err error) {
	data, err := readFile(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err != nil {
		return value, err
	}
	if value, err = parse(bytes.NewReader(data)); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

func readFile(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		// To open a FIFO could block for ever.
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() < 0 || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxFileSize>>20)
	}
	return fs.ReadFile(files, name)
}

// readText reads UTF-8, or the encoding that a byte order mark announces.
func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	return string(data), err
}

func readRevision(r io.Reader) (int, error) {
	text, err := readText(r)
	if err != nil {
		return 0, err
	}
	revision, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0, errors.New("it does not hold a whole number")
	}
	return revision, nil
}

// CheckUpload makes the checks that a controller leaves to its client. The
// controller's version is zero if it is not known. force waives only the LXD profile.
func (c *Charm) CheckUpload(controller version.Number, force bool) error {
	if controller != version.Zero && c.Meta.MinJujuVersion.Compare(controller) > 0 {
		return fmt.Errorf("charm %s needs Juju %s or later, and the controller runs %s", c.Meta.Name, c.Meta.MinJujuVersion, controller)
	}
	if c.Profile == nil || force {
		return nil
	}
	return c.Profile.ValidateConfigDevices()
}
