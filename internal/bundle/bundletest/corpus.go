package bundletest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// corpusDir holds public bundles, which are not part of the project. Its
// SOURCES.tsv gives each one's path, repository, commit, licence and kind.
// The path is from a package directly under internal.
const corpusDir = "../../../shared/corpus"

// CorpusFile is one public bundle.
type CorpusFile struct {
	// Name is its path within the corpus.
	Name       string
	Path, Repo string
}

// Corpus lists the public bundles of some kinds, or skips the test without them.
func Corpus(t *testing.T, kinds ...string) []CorpusFile {
	t.Helper()
	index, err := os.ReadFile(filepath.Join(corpusDir, "SOURCES.tsv"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no corpus of public bundles at %s", corpusDir)
	} else if err != nil {
		t.Fatal(err)
	}
	var files []CorpusFile
	for line := range strings.Lines(string(index)) {
		if row := strings.Split(strings.TrimSpace(line), "\t"); len(row) == 5 && slices.Contains(kinds, row[4]) {
			files = append(files, CorpusFile{Name: row[0], Path: filepath.Join(corpusDir, row[0]), Repo: row[1]})
		}
	}
	return files
}
