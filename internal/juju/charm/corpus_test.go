package charm_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

func TestRealCharmsAreRead(t *testing.T) {
	readers := map[string]func(io.Reader) error{
		"metadata.yaml": func(r io.Reader) error {
			meta, err := charm.ReadMeta(r)
			if err == nil {
				_, err = charm.ComputedBases(meta, nil)
			}
			return err
		},
		"config.yaml":   func(r io.Reader) error { _, err := charm.ReadConfig(r); return err },
		"manifest.yaml": func(r io.Reader) error { _, err := charm.ReadManifest(r); return err },
	}
	files := 0
	err := filepath.WalkDir(bundletest.CorpusPath(t, "charms"), func(path string, _ fs.DirEntry, err error) error {
		read := readers[filepath.Base(path)]
		if err != nil || read == nil {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := read(strings.NewReader(string(text))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		files++
		return nil
	})
	if err != nil || files == 0 {
		t.Errorf("read %d files: %v", files, err)
	}
}
