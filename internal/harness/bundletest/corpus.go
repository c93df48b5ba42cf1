package bundletest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// corpusVariable names a directory of public bundles, which are not part of the
// project. Its SOURCES.tsv gives each one's path, repository, commit, licence and kind.
const corpusVariable = "BUNDLER_CORPUS"

// CorpusFile is one public bundle.
type CorpusFile struct {
	// Name is its path within the corpus.
	Name       string
	Path, Repo string
}

// CorpusPath returns the path of a file or directory in the corpus. It skips the
// test if no corpus is set, and fails it if the corpus lacks that name.
func CorpusPath(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv(corpusVariable)
	if dir == "" {
		t.Skipf("this needs the corpus of public bundles: set %s", corpusVariable)
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s must be the absolute path of the corpus: %v", corpusVariable, err)
	}
	return path
}

// Corpus lists the public bundles of some kinds. It skips the test if no corpus is set.
func Corpus(t testing.TB, kinds ...string) []CorpusFile {
	t.Helper()
	index, err := os.ReadFile(CorpusPath(t, "SOURCES.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var files []CorpusFile
	for line := range strings.Lines(string(index)) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		if len(row) == 5 && slices.Contains(kinds, row[4]) {
			files = append(files, CorpusFile{Name: row[0], Path: CorpusPath(t, row[0]), Repo: row[1]})
		}
	}
	return files
}
