package yamltree

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// maxSearched is the largest text that is parsed again to find a fault's line.
const maxSearched = 1 << 20

var libraryError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// decodeAll returns the top node of each document. It stops once it has more
// than any file may hold.
func decodeAll(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(roots) <= 2*MaxDocuments {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
	return roots, nil
}

// syntaxProblem explains a parse error. It quotes nothing from the file, since
// a password that starts with * or @ is a common cause.
func syntaxProblem(name, prelude, text string, err error) *diag.Problem {
	parts := libraryError.FindStringSubmatch(err.Error())
	at, cause := diag.Pos{File: name, Line: 1}, parts[2]
	lines := strings.SplitAfter(text, "\n")
	if len(text) <= maxSearched {
		at.Line = faultyLine(prelude, lines, err)
	} else if line, err := strconv.Atoi(parts[1]); err == nil {
		at.Line = line - strings.Count(prelude, "\n")
	}
	at.Line = max(1, min(at.Line, len(lines)))

	line := lines[at.Line-1]
	// A value can run on into the next line before the parser objects.
	if before := lines[max(0, at.Line-2)]; !suspect(line) && suspect(before) {
		at.Line, line = at.Line-1, before
	}
	// A comment above JSON starts a value that swallows the opening brace too.
	if slashComment(lines[0]) {
		at.Line, line = 1, lines[0]
	}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t-"))]
	switch {
	case strings.HasPrefix(cause, "unknown anchor"):
		return refuse(at, "define the anchor earlier, or quote a value that starts with *",
			"the alias refers to an anchor that is not defined")
	case strings.HasPrefix(cause, "exceeded max depth"):
		return tooDeep(at)
	case strings.Contains(indent, "\t"):
		return refuse(at, "indent with spaces", "the line is indented with a tab, which YAML forbids")
	case strings.ContainsFunc(line, invisible):
		return refuse(at, "type the line again", "the line holds a non-breaking space or an invisible character")
	case strings.HasPrefix(line, "```"):
		return refuse(at, "remove it", "the line is a Markdown code fence")
	case slashComment(line):
		return refuse(at, "start it with #", "the line is a comment that YAML does not know")
	}
	return refuse(at, syntaxHint(cause), "cannot parse YAML: %s", cause)
}

func suspect(line string) bool {
	return strings.ContainsFunc(line, invisible) || slashComment(line)
}

func slashComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*")
}

// faultyLine returns the fewest lines that give the same error. The library
// names the start of the enclosing block, which may be pages away.
func faultyLine(prelude string, lines []string, want error) int {
	return sort.Search(len(lines), func(n int) bool {
		_, err := decodeAll(prelude + strings.Join(lines[:n], ""))
		return err != nil && err.Error() == want.Error()
	})
}

func syntaxHint(cause string) string {
	has := func(words string) bool { return strings.Contains(cause, words) }
	switch {
	case has("expected key"), has("'-' indicator"), has("block sequence entries"), has("<document start>"):
		return "check the indentation of this line and the one before, and their quotes"
	case has("mapping values"):
		return `check the indentation, and quote a value that holds ": "`
	case has("expected ':'"):
		return "a key needs a colon and then a space"
	case has("end of stream"), has("document indicator"):
		return "a quote is not closed"
	case has("expected ','"), has("node content"):
		return "a bracket is not closed, or a comma is missing"
	case has("cannot start any token"), has("alphabetic or numeric"):
		return "quote a value that starts with punctuation"
	case has("escape"), has("hexdecimal"):
		return "use single quotes around a value that holds a backslash"
	}
	return ""
}
