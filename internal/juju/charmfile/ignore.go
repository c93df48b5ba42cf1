package charmfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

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

// readIgnoreRules reads a .jujuignore. A rule that is misread would upload what
// its author meant to hold back, so another encoding is an error.
func readIgnoreRules(r io.Reader) (ignoreRules, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it holds NUL bytes, as UTF-16 does; save it as UTF-8")
	}
	text := strings.TrimPrefix(string(data), byteOrderMark)
	return parseRules(strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"))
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
