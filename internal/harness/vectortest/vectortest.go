// Package vectortest reads tables of cases for the parsers of Juju's values. The
// tables are kept outside the project, in the folder that BUNDLER_VECTORS names.
package vectortest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const folderVariable = "BUNDLER_VECTORS"

// Row is one case, by the names of its columns, such as "input" and "canonical".
type Row map[string]string

// Read returns the rows of a file of tab-separated columns, whose first line
// names them. It skips the test if no folder of tables is named.
func Read(t testing.TB, file string) []Row {
	t.Helper()
	folder := os.Getenv(folderVariable)
	if folder == "" {
		t.Skipf("%s is not set", folderVariable)
	}
	data, err := os.ReadFile(filepath.Join(folder, file))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	var rows []Row
	for i, line := range lines[1:] {
		cells := strings.Split(line, "\t")
		if len(cells) != len(columns) {
			t.Fatalf("%s:%d: got %d columns, want %d", file, i+2, len(cells), len(columns))
		}
		row := Row{}
		for j, column := range columns {
			row[column] = cells[j]
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", file)
	}
	return rows
}

// Valid reports whether the row's input must be accepted.
func (r Row) Valid() bool {
	return r["valid"] == "true"
}

// Parsed fails the test unless err is what the row expects of its input. It
// reports whether there is a value left to check.
func (r Row) Parsed(t testing.TB, err error) bool {
	t.Helper()
	if (err == nil) != r.Valid() {
		t.Errorf("%q: got error %v, want valid=%t", r["input"], err, r.Valid())
	}
	return err == nil && r.Valid()
}

// Check fails the test unless a column holds got.
func (r Row) Check(t testing.TB, column, got string) {
	t.Helper()
	if got != r[column] {
		t.Errorf("%q: got %s %q, want %q", r["input"], column, got, r[column])
	}
}

// CheckJSON fails the test unless value encodes as the JSON that a column holds,
// whatever the order of its keys.
func (r Row) CheckJSON(t testing.TB, column string, value any) {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatalf("%q: %v", r["input"], err)
	}
	if !reflect.DeepEqual(decode(t, string(encoded)), decode(t, r[column])) {
		t.Errorf("%q: got %s %s, want %s", r["input"], column, encoded, r[column])
	}
}

func decode(t testing.TB, text string) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("cannot decode %q: %v", text, err)
	}
	return value
}
