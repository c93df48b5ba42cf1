package yamltree

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Limits on what a Parser reads.
const (
	// MaxFileSize is the size of one file, in bytes.
	MaxFileSize = 16 << 20
	// MaxDocuments is the number of documents in one file.
	MaxDocuments = 100
	// MaxDepth is how deeply lists and mappings nest.
	MaxDepth = 64
	// MaxValues counts the keys and values of all files, aliases expanded.
	MaxValues = 1_000_000
	// MaxText counts their bytes in the same way.
	MaxText = 64 << 20
)

// Parser reads the files of one bundle in turn, so that a later file can use
// the anchors of an earlier one. The zero value is ready to use.
type Parser struct {
	// Variables replace anchored values under the top-level key "variables".
	// Each is named by its key or by its anchor.
	Variables map[string]*Node
	// Declared gathers the names that Variables could have used.
	Declared []string
	// Duplicates gathers keys written twice, of which the last is kept. How
	// grave that is depends on the format, so the caller reports them.
	Duplicates []Duplicate

	anchors map[string]anchored
	spent   size
}

// Duplicate is a key that one mapping has twice.
type Duplicate struct {
	First, Last Entry
}

// size is what a value amounts to with its aliases expanded.
type size struct {
	values, bytes int
}

type anchored struct {
	node *Node
	size size
}

// Parse returns the documents of a file, without the empty ones, or else the
// problem that makes it unreadable.
func (p *Parser) Parse(name string, data []byte, origin Origin) ([]*Node, *diag.Problem) {
	file := diag.Pos{File: name}
	if len(data) > MaxFileSize {
		return nil, refuse(file, "", "cannot read the file: %v", tooLarge(MaxFileSize))
	}
	text, problem := cleanText(name, data)
	if problem != nil {
		return nil, problem
	}
	if countSeparators(text) > MaxValues {
		return nil, refuse(file, "", "the file holds more than the limit of %d values", MaxValues)
	}
	prelude := p.prelude()
	roots, err := decodeAll(prelude + text)
	if err != nil {
		return nil, syntaxProblem(name, prelude, text, err)
	}
	if prelude != "" {
		roots = roots[1:]
	}
	if len(roots) > MaxDocuments {
		return nil, refuse(file, "", "the file holds more than the limit of %d documents", MaxDocuments)
	}
	b := builder{Parser: p, file: name, origin: origin, skipped: strings.Count(prelude, "\n")}
	return b.documents(roots)
}

// prelude returns a document that declares the anchors of earlier files. The
// library has no other way to learn of them.
func (p *Parser) prelude() string {
	if len(p.anchors) == 0 {
		return ""
	}
	return "[&" + strings.Join(natural.Keys(p.anchors), " 0, &") + " 0]\n---\n"
}

// countSeparators bounds the number of values before the library spends a few
// hundred bytes on each.
func countSeparators(text string) int {
	n := 0
	for _, separator := range []string{",", "[", "{", "?", ": ", ":\t", ":\n", "- ", "-\t", "-\n"} {
		n += strings.Count(text, separator)
	}
	return n
}

// findVariables returns the replacement for each variable of a document that
// has one.
func (p *Parser) findVariables(root *yaml.Node) map[*yaml.Node]*Node {
	found := map[*yaml.Node]*Node{}
	for key, section := range pairs(root) {
		if key.Value != "variables" {
			continue
		}
		for name, value := range pairs(section) {
			if value.Anchor == "" {
				continue
			}
			p.Declared = append(p.Declared, name.Value, value.Anchor)
			for _, name := range []string{value.Anchor, name.Value} {
				if replacement, ok := p.Variables[name]; ok {
					found[value] = replacement
				}
			}
		}
	}
	return found
}

func refuse(at diag.Pos, hint, format string, args ...any) *diag.Problem {
	return &diag.Problem{Severity: diag.Error, At: at, Message: fmt.Sprintf(format, args...), Hint: hint}
}

func tooDeep(at diag.Pos) *diag.Problem {
	return refuse(at, "", "values nest deeper than the limit of %d levels", MaxDepth)
}
