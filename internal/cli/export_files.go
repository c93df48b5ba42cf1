package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/site"
)

// exportDir is the directory of "export --out". Each file is first written aside, and
// takes the place of any old one only when all are whole. So a secret never takes on
// an old file's permissions, and a failure leaves the old files as they were.
//
// Paths have slashes, and are relative to the directory.
type exportDir struct {
	root *os.Root
	// isNew says that the directory was not there before.
	isNew bool
	// staged holds the paths in the order of their writing.
	staged []string
}

const (
	// asideDir is private. An export that is killed leaves it, and the next one clears it.
	asideDir = ".unfinished-export"
	// ignoreAll is the text of a .gitignore that hides its own directory.
	ignoreAll = "*\n"
)

func openExportDir(name string) (*exportDir, error) {
	_, missing := os.Lstat(name)
	if err := os.MkdirAll(name, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	d := &exportDir{root: root, isNew: missing != nil}
	err = errors.Join(root.RemoveAll(asideDir), root.Mkdir(asideDir, 0o700), root.WriteFile(path.Join(asideDir, ".gitignore"), []byte(ignoreAll), 0o600))
	if err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

// close discards what has not been committed.
func (d *exportDir) close() error {
	err := errors.Join(d.root.RemoveAll(asideDir), d.root.Close())
	if d.isNew {
		// This fails unless it is still empty.
		_ = os.Remove(d.root.Name())
	}
	return err
}

func modesOf(name string) (dir, file fs.FileMode) {
	if strings.HasPrefix(name, export.SecretsDir+"/") {
		return 0o700, 0o600
	}
	return 0o755, 0o644
}

// stage implements converge.Saver.
func (d *exportDir) stage(name string, fill func(io.Writer) error) error {
	d.staged = filter.Without(d.staged, []string{name})
	aside := path.Join(asideDir, name)
	if err := d.root.MkdirAll(path.Dir(aside), 0o700); err != nil {
		return err
	}
	_, mode := modesOf(name)
	file, err := d.root.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Close()); err != nil {
		return err
	}
	d.staged = append(d.staged, name)
	return nil
}

func (d *exportDir) stageText(name, text string) error {
	return d.stage(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// stageExport adds all but the downloads.
// The bundle is last, so that there is never one without its secrets.
func (d *exportDir) stageExport(exported *export.Export, bundleText []byte) error {
	siteText, err := site.Write(exported.Model, "./bundle.yaml", exported.Hosts)
	errs := []error{err}
	for name, value := range natural.All(exported.Files) {
		errs = append(errs, d.stageText(name, value.Reveal()))
	}
	if private := len(d.staged); private > 0 {
		errs = append(errs, d.stageText(path.Join(export.SecretsDir, ".gitignore"), ignoreAll))
		// It goes first, so that git never sees a secret.
		d.staged = slices.Concat(d.staged[private:], d.staged[:private])
	}
	errs = append(errs, d.stageText("site.yaml", string(siteText)), d.stageText("bundle.yaml", string(bundleText)))
	return errors.Join(errs...)
}

// commit moves nothing into place if any of the files is there, unless it may overwrite.
func (d *exportDir) commit(overwrite bool) error {
	var existing []string
	for _, name := range d.staged {
		if _, err := d.root.Lstat(name); err == nil {
			existing = append(existing, filepath.Join(d.root.Name(), name))
		}
	}
	if len(existing) > 0 && !overwrite {
		return fmt.Errorf("these files exist: %s (--force overwrites them)", english.Join(existing))
	}
	for _, name := range d.staged {
		mode, _ := modesOf(name)
		if err := d.root.MkdirAll(path.Dir(name), mode); err != nil {
			return err
		}
		if err := d.root.Rename(path.Join(asideDir, name), name); err != nil {
			return err
		}
	}
	return nil
}
