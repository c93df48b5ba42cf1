package yamltree

import (
	"bytes"
	"errors"
	"io"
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
	// Variables replace anchored values under the top-level key "variables". Of two
	// for one value, the later counts.
	Variables []Var

	anchors map[string]anchored
	// used counts towards MaxValues and MaxText.
	used size
	// aliased says that an alias has added to used.
	aliased bool
	// merged counts the keys and values that merge keys have copied. Nested ones
	// copy the same entries again, which used does not count.
	merged int
	// duplicates are the keys that one mapping has twice. The last is kept.
	duplicates []repeat
	// declared holds the first entry of each anchored variable, by key, and
	// redeclared the later entries that give one another value.
	declared   map[string]Entry
	redeclared []repeat
	// variableNames are the names that Variables may use.
	variableNames []string
}

// repeat is a key that was written twice.
type repeat struct {
	first, last Entry
}

// size is what a value amounts to with its aliases expanded.
type size struct {
	values, bytes int
}

type anchored struct {
	node *Node
	size size
	// height is how many levels lie below the node.
	height int
}

// Parse returns the documents of a YAML or JSON file, without the empty ones, or
// else the problem that makes it unreadable. The file is UTF-8, or has a
// byte-order mark.
func (p *Parser) Parse(name string, data []byte, origin Origin) ([]*Node, *diag.Problem) {
	file := diag.Pos{File: name}
	if len(data) > MaxFileSize {
		return nil, refuse(file, diag.YAMLTooLarge{MaxMiB: MaxFileSize >> 20})
	}
	text, err := toUTF8(data)
	if err != nil {
		return nil, refuse(file, diag.YAMLUndecodable{Cause: err.Error()})
	}
	if countSeparators(text) > MaxValues {
		return nil, refuse(file, diag.YAMLTooManyValues{Max: MaxValues})
	}
	anchors := natural.Keys(p.anchors)
	roots, extraLines, err := parseRoots(text, anchors)
	if err != nil {
		return nil, syntaxProblem(name, text, anchors, err)
	}
	if len(roots) > MaxDocuments {
		return nil, refuse(file, diag.YAMLTooManyDocuments{Max: MaxDocuments})
	}
	b := builder{parser: p, file: name, origin: origin, preludeLines: extraLines}
	return b.documents(roots)
}

// parseRoots returns the top node of each document, and how many lines too high
// their line numbers are.
func parseRoots(text []byte, anchors []string) (roots []*yaml.Node, extraLines int, err error) {
	if isJSON(text) {
		root, err := parseJSON(text)
		return []*yaml.Node{root}, 0, err
	}
	roots, err = parseYAML(io.MultiReader(strings.NewReader(prelude(anchors)), bytes.NewReader(text)))
	if err != nil || len(anchors) == 0 {
		return roots, 0, err
	}
	return roots[1:], preludeLines(anchors), nil
}

// prelude returns a document that defines the anchors of earlier files, to be put
// before a file's text. The library has no other way to learn of them.
func prelude(anchors []string) string {
	if len(anchors) == 0 {
		return ""
	}
	return "[&" + strings.Join(anchors, " 0, &") + " 0]\n---\n"
}

func preludeLines(anchors []string) int {
	return strings.Count(prelude(anchors), "\n")
}

// parseYAML stops once it has more documents than any file may hold.
func parseYAML(r io.Reader) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(r)
	for len(roots) <= 2*MaxDocuments {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
	return roots, nil
}

// countSeparators bounds the number of values and comments before the library
// spends a few hundred bytes on each.
func countSeparators(text []byte) int {
	separators := []string{",", "[", "{", "?"}
	for _, blank := range []string{" ", "\t", "\n", "\r", "\u0085", "\u2028", "\u2029"} {
		separators = append(separators, ":"+blank, "-"+blank, blank+"#")
	}
	count := 0
	for _, separator := range separators {
		count += bytes.Count(text, []byte(separator))
	}
	return count
}

// DuplicateKeys reports the keys that one mapping has twice, among those met
// since the last call. How grave that is depends on the format, so the caller
// says whether to be lenient.
func (p *Parser) DuplicateKeys(lenient bool) diag.List {
	var problems diag.List
	for _, duplicate := range p.duplicates {
		first, last := duplicate.first, duplicate.last
		severity, reason := diag.Error, diag.YAMLDuplicateKey{Key: diag.Excerpt(last.Key), FirstLine: first.At.Line}
		sameScalar := first.Value.Kind == Scalar && first.Value.equal(last.Value)
		if sameScalar || lenient || last.Value.Origin.Downloaded {
			severity, reason.LastCounts = diag.Warning, true
		}
		problems.Add(severity, last.At, reason)
	}
	p.duplicates = nil
	return problems
}

func refuse(at diag.Pos, reason diag.Reason) *diag.Problem {
	return &diag.Problem{Severity: diag.Error, At: at, Reason: reason}
}
