package cli

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/site"
)

// outputFile is one file of "export --out".
type outputFile struct {
	// path has slashes, and is relative to the directory.
	path    string
	data    []byte
	private bool
}

// exportFiles returns the files in the order of writing. The bundle is last, so
// that there is none without its secrets.
func exportFiles(exported *export.Export, bundleText []byte) ([]outputFile, error) {
	siteText, err := site.Write(exported.Model, "./bundle.yaml", exported.Hosts)
	if err != nil {
		return nil, err
	}
	var files []outputFile
	if len(exported.Files) > 0 {
		files = append(files, outputFile{path: path.Join(export.SecretsDir, ".gitignore"), data: []byte("*\n"), private: true})
	}
	for name, value := range natural.All(exported.Files) {
		files = append(files, outputFile{path: name, data: []byte(value.Reveal()), private: true})
	}
	return append(files, outputFile{path: "site.yaml", data: siteText}, outputFile{path: "bundle.yaml", data: bundleText}), nil
}

// writeFiles writes nothing if any of the files is there, unless it may overwrite.
func writeFiles(dir string, files []outputFile, overwrite bool) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var existing []string
	for _, file := range files {
		if _, err := root.Lstat(file.path); err == nil {
			existing = append(existing, filepath.Join(dir, file.path))
		}
	}
	if len(existing) > 0 && !overwrite {
		return fmt.Errorf("these files exist: %s (--force overwrites them)", english.Join(existing))
	}
	for _, file := range files {
		if err := writeFile(root, file); err != nil {
			return err
		}
	}
	return nil
}

// writeFile puts a new file in the place of any old one. So a secret never takes
// on an old file's permissions, and a failure leaves the old file whole.
func writeFile(root *os.Root, file outputFile) error {
	dirMode, fileMode := fs.FileMode(0o755), fs.FileMode(0o644)
	if file.private {
		dirMode, fileMode = 0o700, 0o600
	}
	if err := root.MkdirAll(path.Dir(file.path), dirMode); err != nil {
		return err
	}
	temporary := path.Join(path.Dir(file.path), ".new-"+rand.Text())
	err := root.WriteFile(temporary, file.data, fileMode)
	if err == nil {
		err = root.Rename(temporary, file.path)
	}
	if err != nil {
		// It may never have been made, and the first error is the one to tell.
		_ = root.Remove(temporary)
	}
	return err
}
