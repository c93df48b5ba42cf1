package charmhub

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Zip archives a bundle's directory, adding the README that Juju insists on.
// It checks nothing, so that faulty bundles can be published too.
func Zip(dir string) ([]byte, error) {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	err := w.AddFS(os.DirFS(dir))
	if _, missing := os.Stat(filepath.Join(dir, "README.md")); err == nil && missing != nil {
		_, err = w.Create("README.md")
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, fmt.Errorf("cannot archive %s: %w", dir, err)
	}
	return buf.Bytes(), nil
}

// charmArchive packs a charm, with its code if that is not nil. Equal revisions
// with no code give equal bytes.
func charmArchive(rev *revision, code fs.FS) ([]byte, error) {
	var manifest strings.Builder
	manifest.WriteString("bases:\n")
	for _, base := range rev.bases {
		fmt.Fprintf(&manifest, "- {name: %s, channel: %q, architectures: [%s]}\n", base.Name, base.Channel, base.Architecture)
	}
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	if code != nil {
		if err := w.AddFS(code); err != nil {
			return nil, err
		}
	}
	for _, file := range []struct{ name, content string }{
		{"metadata.yaml", rev.metadata},
		{"config.yaml", rev.config},
		{"actions.yaml", rev.actions},
		{"manifest.yaml", manifest.String()},
	} {
		if file.content == "" {
			continue
		}
		out, err := w.Create(file.name)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(out, file.content); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}
