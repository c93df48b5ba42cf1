package charmfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// defaultRules come before a charm's own. The packer writes revision and version itself.
var defaultRules = mustParseRules(".git", ".svn", ".hg", ".bzr", ".tox", ".jujuignore", "/build/", "/revision", "/version")

// ignoreRules say which files are left out of a charm. They are written as in a
// .gitignore, except that only a leading slash anchors a pattern to the top.
type ignoreRules []ignoreRule

type ignoreRule struct {
	// pattern matches a path from the top of the charm, with a leading slash.
	pattern  *regexp.Regexp
	dirsOnly bool
	// keeps is set for a rule that takes back earlier ones.
	keeps bool
}

func mustParseRules(lines ...string) ignoreRules {
	rules, err := parseRules(lines)
	if err != nil {
		panic(err)
	}
	return rules
}

func withDefaultRules(own ignoreRules) ignoreRules { return slices.Concat(defaultRules, own) }

func readIgnoreRules(r io.Reader) (ignoreRules, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	// Rules that are misread would upload what their author meant to hold back.
	if strings.Contains(text, "\x00") {
		return nil, errors.New("it holds NUL bytes; save it as UTF-8")
	}
	return parseRules(lineEnd.Split(text, -1))
}

func parseRules(lines []string) (ignoreRules, error) {
	var rules ignoreRules
	for i, line := range lines {
		line = trimBlanks(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		rule, err := parseRule(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// trimBlanks keeps a last space if a backslash comes before it.
func trimBlanks(line string) string {
	trimmed := strings.TrimSpace(line)
	if strings.HasSuffix(trimmed, `\`) && strings.Contains(line, trimmed+" ") {
		return trimmed + " "
	}
	return trimmed
}

func parseRule(line string) (rule ignoreRule, err error) {
	line, rule.keeps = strings.CutPrefix(line, "!")
	line, rule.dirsOnly = strings.CutSuffix(line, "/")
	if !strings.HasPrefix(line, "/") {
		line = "/**/" + line
	}
	rule.pattern, err = compileGlob(line)
	return rule, err
}

// match reports whether a path is left out. The last rule that matches it decides.
func (rules ignoreRules) match(name string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		if (isDir || !rule.dirsOnly) && rule.pattern.MatchString("/"+name) {
			return !rule.keeps
		}
	}
	return false
}
