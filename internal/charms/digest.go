package charms

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
)

// directoryMark ends the digest of a directory that package charmfile packed.
//
// The first release had Juju's library pack a directory, which may have chosen other
// files or modes, and it wrote no mark. An archive needs none, as nobody packs it again.
const directoryMark = "+dir"

// digestOf hashes a charm's files. Models' records hold the result, so any change to
// what is hashed would refresh charms that have not changed.
func digestOf(entries []*zip.File, fromDirectory bool) (string, error) {
	sum := sha256.New()
	byName := func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) }
	for _, entry := range slices.SortedFunc(slices.Values(entries), byName) {
		// Packing writes these two afresh, so they change when no file has.
		if entry.Name == "revision" || entry.Name == "version" || entry.Mode().IsDir() {
			continue
		}
		fmt.Fprintf(sum, "%q %o %d\n", entry.Name, entry.Mode(), entry.UncompressedSize64)
		if err := copyEntry(sum, entry); err != nil {
			return "", err
		}
	}
	digest := fmt.Sprintf("sha256:%x", sum.Sum(nil))
	if fromDirectory {
		digest += directoryMark
	}
	return digest, nil
}

func copyEntry(w io.Writer, entry *zip.File) error {
	r, err := entry.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}

// comparison is what a recorded digest says about a charm's files.
type comparison int

const (
	noTelling comparison = iota
	sameFiles
	otherFiles
)

// compare takes the digest on record for an uploaded charm, which is empty if there is none.
func (f *Files) compare(recorded string) comparison {
	hash, marked := strings.CutSuffix(recorded, directoryMark)
	switch {
	case hash == strings.TrimSuffix(f.Digest, directoryMark):
		return sameFiles
	case recorded == "":
		return noTelling
	case f.Charm.IsDir && !marked:
		// The difference may be only in how the directory was packed.
		return noTelling
	}
	return otherFiles
}
