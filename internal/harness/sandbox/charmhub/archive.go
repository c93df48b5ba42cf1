package charmhub

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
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
func charmArchive(rev *revision, code fs.FS, padding int64) ([]byte, error) {
	var manifest strings.Builder
	manifest.WriteString("bases:\n")
	for _, base := range rev.bases {
		fmt.Fprintf(&manifest, "- {name: %s, channel: %q, architectures: [%s]}\n", base.Name, base.Channel, base.Architecture)
	}
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	if err := errors.Join(addCode(w, code), addPadding(w, padding)); err != nil {
		return nil, err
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

// addCode gives a charm with no code a dispatch script that does nothing. Juju's client
// refuses to upload a charm that has neither that nor hooks. Assumed.
func addCode(w *zip.Writer, code fs.FS) error {
	if code != nil {
		return w.AddFS(code)
	}
	header := &zip.FileHeader{Name: "dispatch"}
	header.SetMode(0o755)
	out, err := w.CreateHeader(header)
	if err == nil {
		_, err = io.WriteString(out, "#!/bin/sh\n")
	}
	return err
}

func addPadding(w *zip.Writer, size int64) error {
	if size == 0 {
		return nil
	}
	out, err := w.CreateHeader(&zip.FileHeader{Name: "padding", Method: zip.Store})
	if err == nil {
		_, err = io.CopyN(out, rand.NewChaCha8([32]byte{}), size)
	}
	return err
}

// numbered puts a revision in the comment of an archive that has none. Charmhub makes no new
// revision of a file that it has, so no two have the same hash. Read in Charmcraft's documentation.
func numbered(archive []byte, number int) []byte {
	comment := fmt.Sprint("revision ", number)
	// An archive ends with its comment's length, in two bytes, and then the comment.
	archive = binary.LittleEndian.AppendUint16(archive[:len(archive)-2], uint16(len(comment)))
	return append(archive, comment...)
}
