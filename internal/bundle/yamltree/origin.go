package yamltree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Origin says which files a value may name. The zero value stands for the
// working directory.
type Origin struct {
	// Dir is where relative paths lead. It is inside Archive, if that is set.
	Dir     string
	Archive fs.FS
	// Downloaded marks a bundle from Charmhub, which may not name a local file.
	Downloaded bool
}

// Path returns the absolute path of a local file that a value names.
func (o Origin) Path(name string) (string, error) {
	switch {
	case o.Downloaded:
		return "", errors.New("a downloaded bundle may not use local files")
	case filepath.IsAbs(name):
		return filepath.Clean(name), nil
	case o.Archive != nil:
		return "", errors.New("it is inside an archive, which must be unpacked first")
	}
	return filepath.Abs(filepath.Join(o.Dir, name))
}

// Of returns the origin of the values in a file that a value of o names.
func (o Origin) Of(name string) Origin {
	switch {
	case filepath.IsAbs(name):
		o.Dir, o.Archive = filepath.Dir(name), nil
	case o.Archive != nil:
		o.Dir = path.Join(o.Dir, path.Dir(name))
	default:
		o.Dir = filepath.Join(o.Dir, filepath.Dir(name))
	}
	return o
}

// ReadFile returns the contents of a regular file of at most limit bytes.
func (o Origin) ReadFile(name string, limit int) ([]byte, error) {
	if o.Archive != nil && !filepath.IsAbs(name) {
		name = path.Join(o.Dir, name)
		if !fs.ValidPath(name) {
			return nil, errors.New("it is outside the bundle's archive")
		}
		info, err := fs.Stat(o.Archive, name)
		if err != nil {
			return nil, err
		}
		return readRegular(info, limit, func() (fs.File, error) { return o.Archive.Open(name) })
	}
	name, err := o.Path(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	return readRegular(info, limit, func() (fs.File, error) { return os.Open(name) })
}

// readRegular checks the kind of file first, because opening a pipe can block for ever.
func readRegular(info fs.FileInfo, limit int, open func() (fs.File, error)) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if info.Size() > int64(limit) {
		return nil, tooLarge(limit)
	}
	file, err := open()
	if err != nil {
		return nil, err
	}
	data, err := ReadAll(file, limit)
	return data, errors.Join(err, file.Close())
}

// ReadFile reads a file that the command line names, which may be a pipe, up to limit bytes.
func ReadFile(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadAll(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// ReadAll reads r to its end, and fails as soon as it passes limit bytes.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	return data, nil
}

func tooLarge(limit int) error {
	return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}
