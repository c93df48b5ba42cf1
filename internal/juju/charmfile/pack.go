package charmfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// packer writes a directory as a zip file.
//
// A model's record holds a digest of the names, modes and contents that were packed.
// Any change to which files are packed, or to their modes, refreshes users' charms.
type packer struct {
	// root is the directory, with no symlink in its path.
	root    string
	ignored ignoreRules
	hooks   map[string]bool
	zip     *zip.Writer
}

func (c *Charm) pack(w io.Writer) error {
	root, err := filepath.EvalSymlinks(c.Path)
	if err != nil {
		return err
	}
	own, err := parseFile(os.DirFS(root), ".jujuignore", readIgnoreRules)
	if err != nil {
		return err
	}
	p := packer{root: root, ignored: withDefaultRules(own), hooks: hookNames(c.Meta), zip: zip.NewWriter(w)}
	if err := p.add("revision", 0o644, strings.NewReader(strconv.Itoa(c.Revision))); err != nil {
		return err
	}
	if err := p.addVersion(); err != nil {
		return err
	}
	if err := filepath.WalkDir(root, p.visit); err != nil {
		return err
	}
	return p.zip.Close()
}

// addVersion packs the charm's own version file. Juju's client would first ask git,
// but a bundle must not be able to run a program.
func (p packer) addVersion() error {
	data, err := readFile(os.DirFS(p.root), "version")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return p.add("version", 0o644, bytes.NewReader(data))
}

func (p packer) visit(file string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(p.root, file)
	if err != nil {
		return err
	}
	name := filepath.ToSlash(relative)
	if name != "." && p.ignored.match(name, entry.IsDir()) {
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	}
	info, err := entry.Info()
	if err != nil {
		return err
	}
	switch mode := p.packedMode(name, info.Mode()); mode.Type() {
	case fs.ModeDir:
		return p.add(name+"/", mode, strings.NewReader(""))
	case fs.ModeSymlink:
		return p.addSymlink(name, mode, file)
	case 0:
		return p.addFile(name, mode, file)
	}
	return fmt.Errorf("%s is a pipe, socket or device, which a charm cannot hold", name)
}

// packedMode keeps only whether the owner may execute, so that a umask changes nothing.
func (p packer) packedMode(name string, mode fs.FileMode) fs.FileMode {
	kind := mode &^ fs.ModePerm
	dir, base := path.Split(name)
	switch {
	case mode.Type() == fs.ModeSymlink:
		return kind | 0o777
	case mode&0o100 != 0:
		return kind | 0o755
	case dir == "hooks/" && p.hooks[base] && !mode.IsDir():
		return kind | 0o744
	}
	return kind | 0o644
}

func (p packer) addSymlink(name string, mode fs.FileMode, file string) error {
	target, err := os.Readlink(file)
	if err != nil {
		return err
	}
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(path.Dir(name), target)) {
		return fmt.Errorf("symlink %s leads out of the charm, to %s", name, target)
	}
	return p.add(name, mode, strings.NewReader(target))
}

func (p packer) addFile(name string, mode fs.FileMode, file string) error {
	contents, err := os.Open(file)
	if err != nil {
		return err
	}
	defer contents.Close()
	return p.add(name, mode, contents)
}

func (p packer) add(name string, mode fs.FileMode, contents io.Reader) error {
	header := &zip.FileHeader{Name: name, Method: zip.Store}
	if mode.IsRegular() {
		header.Method = zip.Deflate
	}
	header.SetMode(mode)
	w, err := p.zip.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, contents)
	return err
}
