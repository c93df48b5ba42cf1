package bundle

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Limits on a bundle, beside those that yamltree sets on its text.
const (
	// MaxArchiveSize is the size of an archive, in bytes.
	MaxArchiveSize = 64 << 20
	// MaxArchiveFiles is the number of files in an archive.
	MaxArchiveFiles = 10_000
	// MaxIncludeSize is the size of one included file, in bytes.
	MaxIncludeSize = 8 << 20
	// MaxIncluded is the size of all included files, each use counted.
	MaxIncluded = 64 << 20
	// MaxUnits is the number of units of all applications together.
	MaxUnits = 200_000
)

const (
	bundleFile = "bundle.yaml"
	zipMagic   = "PK\x03\x04"
	// zipEntryMagic starts each entry of an archive's directory.
	zipEntryMagic = "PK\x01\x02"
)

// Source is the text of a bundle or an overlay, and where its relative paths
// lead.
type Source struct {
	// Name is what messages call the source.
	Name   string
	text   []byte
	origin yamltree.Origin
}

// Open reads a YAML file, a directory that holds bundle.yaml, or a zip archive.
func Open(path string) (Source, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, bundleFile)
	}
	file, err := os.Open(path)
	if err != nil {
		return Source{}, cannotRead(path, err)
	}
	src, err := Read(path, file, filepath.Dir(path))
	return src, errors.Join(err, file.Close())
}

// Read reads YAML or a zip archive from r. Relative paths in YAML lead to dir.
func Read(name string, r io.Reader, dir string) (Source, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(len(zipMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return Source{}, cannotRead(name, err)
	}
	if string(start) == zipMagic {
		archive, err := yamltree.ReadAll(buffered, MaxArchiveSize)
		if err != nil {
			return Source{}, cannotRead(name, err)
		}
		return unzip(name, archive, yamltree.Origin{})
	}
	text, err := yamltree.ReadAll(buffered, yamltree.MaxFileSize)
	if err != nil {
		return Source{}, cannotRead(name, err)
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return Source{}, cannotRead(name, err)
	}
	return Source{Name: name, text: text, origin: yamltree.Origin{Dir: dir}}, nil
}

// Downloaded reads an archive from Charmhub. The bundle can use no local file,
// and its misspelt keys are only warnings, since the user cannot edit it.
func Downloaded(name string, archive []byte) (Source, error) {
	return unzip(name, archive, yamltree.Origin{Downloaded: true})
}

// Parse returns the source's documents.
func (s Source) Parse(parser *yamltree.Parser) ([]*yamltree.Node, *diag.Problem) {
	return parser.Parse(s.Name, s.text, s.origin)
}

func unzip(name string, archive []byte, origin yamltree.Origin) (Source, error) {
	// Counting comes first because opening an archive builds its whole index.
	if len(archive) > MaxArchiveSize || bytes.Count(archive, []byte(zipEntryMagic)) > MaxArchiveFiles {
		return Source{}, fmt.Errorf("cannot read %s: the archive passes the limit of %d MiB or %d files",
			name, MaxArchiveSize>>20, MaxArchiveFiles)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return Source{}, cannotRead(name, err)
	}
	origin.Archive = files
	text, err := origin.ReadFile(bundleFile, yamltree.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		// Not wrapped: to callers, ErrNotExist means that the archive is absent.
		return Source{}, fmt.Errorf("cannot read %s: the archive has no %s at its top", name, bundleFile)
	}
	if err != nil {
		return Source{}, cannotRead(bundleFile+" in "+name, err)
	}
	return Source{Name: name, text: text, origin: origin}, nil
}

func cannotRead(name string, err error) error {
	return fmt.Errorf("cannot read %s: %w", name, withoutPath(err))
}

// withoutPath returns the cause of a file error, for a message that already
// names the file.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
