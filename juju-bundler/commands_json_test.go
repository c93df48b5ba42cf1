package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// collect FILE adds the last command's output to a file.
func collect(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: collect FILE")
	}
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	ts.Check(err)
	_, err = file.WriteString(ts.ReadFile("stdout"))
	ts.Check(err)
	ts.Check(file.Close())
}

// hasfields EVENTS WANTED checks a file of JSON events, one on each line. Each line
// of WANTED is a path from an event's name, and then the types or the values that
// some event must have there:
//
//	plan.changes[].id  number
//	change.state       "started" "done"
func hasFields(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: hasfields EVENTS WANTED")
	}
	seen := fieldSet{}
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		var event map[string]any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			ts.Fatalf("this line is not one object: %v\n%s", err, line)
		}
		seen.add(fmt.Sprint(event["event"]), event)
	}
	var missing []string
	for line := range strings.Lines(ts.ReadFile(args[1])) {
		path, wanted, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, want := range strings.Fields(wanted) {
			if !seen[field{path, want}] {
				missing = append(missing, path+" "+want)
			}
		}
	}
	if len(missing) > 0 {
		ts.Fatalf("no event has:\n%s", strings.Join(missing, "\n"))
	}
}

// field is a path, and a type or a value that was found there.
type field struct{ path, found string }

type fieldSet map[field]bool

func (s fieldSet) add(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			s.add(path+"."+key, member)
		}
	case []any:
		s[field{path, "list"}] = true
		for _, item := range value {
			s.add(path+"[]", item)
		}
	case string:
		s[field{path, "string"}] = true
		s[field{path, fmt.Sprintf("%q", value)}] = true
	case float64:
		s[field{path, "number"}] = true
		s[field{path, fmt.Sprint(value)}] = true
	case bool:
		s[field{path, fmt.Sprint(value)}] = true
	}
}
