package jujucli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/juju/gnuflag"
	"gopkg.in/yaml.v2"
)

const (
	formatTabular = "tabular"
	formatOneline = "oneline"
	formatYAML    = "yaml"
	formatJSON    = "json"
)

// A format is the value of --format.
type format struct {
	name    string
	choices []string
}

// formatFlag declares --format. The first choice is the default.
func formatFlag(flags *gnuflag.FlagSet, choices ...string) *format {
	f := &format{choices[0], choices}
	flags.Var(f, "format", "")
	return f
}

func (f *format) String() string { return f.name }

func (f *format) Set(name string) error {
	if !slices.Contains(f.choices, name) {
		return fmt.Errorf("unknown format %q", name)
	}
	f.name = name
	return nil
}

// write prints a value as JSON or as YAML. The YAML is made from the JSON, so
// types need only one set of tags.
func (f *format) write(w io.Writer, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if f.name == formatJSON {
		_, err := fmt.Fprintf(w, "%s\n", text)
		return err
	}
	var ordered yaml.MapSlice
	if err := yaml.Unmarshal(text, &ordered); err != nil {
		return err
	}
	if text, err = yaml.Marshal(ordered); err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// A table is rows of cells, of which the first is the heading.
type table [][]string

// numericColumns are aligned to the right.
var numericColumns = []string{"Scale", "Rev"}

func (t *table) add(cells ...string) { *t = append(*t, cells) }

// without removes a column.
func (t table) without(column int) table {
	for i, row := range t {
		t[i] = slices.Delete(row, column, column+1)
	}
	return t
}

func (t table) String() string {
	heading := t[0]
	widths := make([]int, len(heading))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	var text strings.Builder
	for _, row := range t {
		var line strings.Builder
		for i, cell := range row {
			layout := "%-*s  "
			if slices.Contains(numericColumns, heading[i]) {
				layout = "%*s  "
			}
			fmt.Fprintf(&line, layout, widths[i], cell)
		}
		fmt.Fprintln(&text, strings.TrimRight(line.String(), " "))
	}
	return text.String()
}

// writeTables prints the tables that have rows, with a blank line between them.
func writeTables(w io.Writer, tables ...table) error {
	var texts []string
	for _, t := range tables {
		if len(t) > 1 {
			texts = append(texts, t.String())
		}
	}
	_, err := io.WriteString(w, strings.Join(texts, "\n"))
	return err
}

// formatTime prints a time as status does, and the zero time as nothing.
func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("02 Jan 2006 15:04:05Z07:00")
}

var number = regexp.MustCompile(`\d+`)

// sortedKeys returns a map's keys in natural order: db/2 comes before db/10.
func sortedKeys[V any](m map[string]V) []string {
	padded := func(key string) string {
		return number.ReplaceAllStringFunc(key, func(n string) string { return fmt.Sprintf("%020s", n) })
	}
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Compare(padded(a), padded(b)) })
}

// mapValues converts each of a map's values. The result is never nil.
func mapValues[From, To any](from map[string]From, convert func(From) To) map[string]To {
	to := make(map[string]To, len(from))
	for key, v := range from {
		to[key] = convert(v)
	}
	return to
}
