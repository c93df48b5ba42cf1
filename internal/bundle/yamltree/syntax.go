package yamltree

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	yamlv4 "go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/aliasdata"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

var (
	// v3Error matches an error of yaml.v3, and its line and its cause.
	v3Error = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	// quoteOrComment matches quoted text, as its first group, or the comment that ends a line.
	quoteOrComment = regexp.MustCompile(`("[^"]*"|'[^']*')|(?:^|[ \t])#.*`)
	// structureError matches the causes for which yaml.v3 counts lines from 0.
	structureError = regexp.MustCompile(`^did not find expected (key|node|'|<)`)
)

// syntaxProblem explains why yaml.v3 refused text, which may use the anchors of
// earlier files. It quotes nothing from the text, because a common cause is a
// password that starts with * or @.
func syntaxProblem(name string, text []byte, anchors []string, err error) *diag.Problem {
	cause, roughLine := splitError(err)
	at := diag.Pos{File: name, Line: exactLine(text, anchors, cause)}
	if at.Line == 0 {
		at.Line = max(0, roughLine-preludeLines(anchors))
	}
	switch {
	case strings.HasPrefix(cause, "unknown anchor"):
		return refuse(at, diag.YAMLUndefinedAlias{})
	case strings.HasPrefix(cause, "exceeded max depth"):
		return refuse(at, diag.YAMLTooDeep{Max: MaxDepth})
	case strings.HasPrefix(cause, "control characters"):
		return refuse(at, diag.YAMLControlCharacter{})
	case strings.Contains(cause, "UTF-8"), strings.HasSuffix(cause, "invalid Unicode character"):
		return refuse(at, diag.YAMLInvalidUTF8{})
	}
	if problem := commonMistake(at, text); problem != nil {
		return problem
	}
	reason := diag.YAMLUnparsable{Cause: cause, Likely: likelyMistake(cause)}
	if opened := openQuoteBefore(at.Line, text, anchors); opened < at.Line {
		reason.QuoteOpenedOn = opened
	}
	return refuse(at, reason)
}

// openQuoteBefore returns the line of a quote that is still open where a line starts, or 0.
func openQuoteBefore(line int, text []byte, anchors []string) int {
	rest := text
	for range line - 1 {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return exactLine(text[:len(text)-len(rest)], anchors, "found unexpected end of stream")
}

// splitError returns the cause of an error of yaml.v3, and its line or 0. That is
// where the enclosing block or bracket starts, which may be pages before the fault.
func splitError(err error) (cause string, line int) {
	parts := v3Error.FindStringSubmatch(err.Error())
	cause = parts[2]
	line, _ = strconv.Atoi(parts[1])
	if structureError.MatchString(cause) {
		line++
	}
	return cause, line
}

// exactLine asks yaml/v4 for the line of a fault. It returns 0 if v4 stops for
// another cause: it looks further ahead than v3, and may meet a later fault first.
func exactLine(text []byte, anchors []string, cause string) int {
	fault, ok := errors.AsType[*yamlv4.LoadError](parseWithV4(text, anchors))
	switch {
	case !ok || !strings.HasPrefix(fault.Message, cause):
		return 0
	case fault.Mark.Line == 0:
		// A bad character has only an offset.
		return countLines(text[:min(fault.Mark.Index, len(text))])
	case fault.ContextMsg == "while scanning a simple key", strings.HasPrefix(fault.Message, "found unexpected"):
		// A missing colon or closing quote is noticed lines after the mistake.
		return fault.ContextMark.Line
	}
	// An error at the end of the text is marked after its last line.
	return min(fault.Mark.Line, countLines(bytes.TrimRight(text, "\r\n")))
}

// countLines counts lines that end in any of LF, CRLF and CR.
func countLines(text []byte) int {
	count := func(end string) int { return bytes.Count(text, []byte(end)) }
	return 1 + count("\n") + count("\r") - count("\r\n")
}

// parseWithV4 returns the first error in text, which is io.EOF if it has none.
func parseWithV4(text []byte, anchors []string) error {
	known := map[string]any{}
	for _, anchor := range anchors {
		known[anchor] = 0
	}
	aliases, err := aliasdata.New(aliasdata.WithData(known), aliasdata.WithStream(true))
	if err != nil {
		return err
	}
	loader, err := yamlv4.NewLoader(bytes.NewReader(text), yamlv4.WithPlugin(aliases))
	for err == nil {
		err = loader.Load(&yamlv4.Node{})
	}
	return err
}

// commonMistake looks for a mistake that the library's words do not explain. The
// parser may object only on a later line, so it also looks at the line before,
// and at the first line, where a comment above JSON would be.
func commonMistake(at diag.Pos, text []byte) *diag.Problem {
	var first, previous, current string
	number := 0
	for line := range bytes.Lines(text) {
		number++
		switch number {
		case at.Line - 1:
			previous = string(line)
		case at.Line:
			current = string(line)
		}
		if number == 1 {
			first = string(line)
		}
	}
	indent := strings.TrimSuffix(current, strings.TrimLeft(current, " \t-"))
	switch {
	case isSlashComment(first):
		return mistakeOnLine(diag.Pos{File: at.File, Line: 1}, first)
	case strings.Contains(indent, "\t"):
		return refuse(at, diag.YAMLTabIndent{})
	}
	return cmp.Or(mistakeOnLine(at, current), mistakeOnLine(diag.Pos{File: at.File, Line: at.Line - 1}, previous))
}

func mistakeOnLine(at diag.Pos, line string) *diag.Problem {
	switch {
	case strings.ContainsFunc(quoteOrComment.ReplaceAllString(line, "$1"), isInvisible):
		return refuse(at, diag.YAMLInvisibleInLine{})
	case strings.HasPrefix(line, "```"):
		return refuse(at, diag.YAMLCodeFence{})
	case isSlashComment(line):
		return refuse(at, diag.YAMLSlashComment{})
	}
	return nil
}

func isSlashComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*")
}

// isInvisible reports whether r looks like a space, or like nothing, on a screen.
// Such characters come from text that was copied out of a web page.
func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

// likelyMistake returns what an error of yaml.v3 usually comes from, or "".
func likelyMistake(cause string) diag.YAMLMistake {
	has := func(words string) bool { return strings.Contains(cause, words) }
	switch {
	case has("expected key"), has("'-' indicator"), has("block sequence entries"), has("<document start>"):
		return diag.YAMLBadIndent
	case has("mapping values"):
		return diag.YAMLStrayColon
	case has("expected ':'"):
		return diag.YAMLMissingColon
	case has("end of stream"), has("document indicator"):
		return diag.YAMLOpenQuote
	case has("expected ','"), has("node content"):
		return diag.YAMLOpenBracket
	case has("cannot start any token"), has("alphabetic or numeric"):
		return diag.YAMLLeadingPunctuation
	case has("escape"), has("hexdecimal"):
		return diag.YAMLBadEscape
	}
	return ""
}
