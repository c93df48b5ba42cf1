// Package view shows plans, progress and problems as text, JSON or DOT. No other
// package formats for people. Whatever it is given is treated as untrusted text.
package view

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Options says what to show, and how.
type Options struct {
	// Explain adds each binding's candidates.
	Explain     bool
	ShowSecrets bool
	Colour      bool
}

// Printer writes to one stream. It keeps the first error, and then writes no more.
type Printer struct {
	Options
	w   io.Writer
	err error
}

// New returns a printer for w.
func New(w io.Writer, options Options) *Printer {
	return &Printer{Options: options, w: w}
}

// Err returns the first error of writing.
func (p *Printer) Err() error { return p.err }

// style is the parameter of a terminal's "select graphic rendition" sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func (p *Printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, text)
	}
}

// paint is the only way from outside text to a line, so it is where that is cleaned.
func (p *Printer) paint(s style, text string) string {
	if text = Clean(text); p.Colour && s != plain {
		return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	return text
}

func (p *Printer) linef(s style, format string, args ...any) {
	p.write(p.paint(s, fmt.Sprintf(format, args...)) + "\n")
}

// Line prints one line of plain text.
func (p *Printer) Line(text string) {
	p.linef(plain, "%s", text)
}

func (p *Printer) heading(title string) {
	p.write("\n" + p.paint(bold, title) + "\n")
}

// table prints rows with their columns aligned.
func (p *Printer) table(indent string, rows [][]string) {
	widths := columnWidths(rows)
	for _, row := range rows {
		p.row(indent, row, widths)
	}
}

func columnWidths(rows [][]string) map[int]int {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(Clean(cell))))
		}
	}
	return widths
}

func (p *Printer) row(indent string, cells []string, widths map[int]int) {
	var line strings.Builder
	for i, cell := range cells {
		fmt.Fprintf(&line, "%-*s  ", widths[i], Clean(cell))
	}
	p.Line(indent + strings.TrimRight(line.String(), " "))
}

// Problems prints each problem, with its hint on a line of its own so that a
// flag in it is easy to copy.
func (p *Printer) Problems(problems diag.List) {
	styles := map[diag.Severity]style{diag.Error: red, diag.Warning: yellow, diag.Note: faint}
	for _, problem := range problems.Sorted() {
		bare := *problem
		bare.Hint = ""
		p.write(p.paint(styles[problem.Severity], string(problem.Severity)+":") + " " + Clean(bare.String()) + "\n")
		if problem.Hint != "" {
			p.Line("  " + problem.Hint)
		}
	}
}

// Error prints why a command failed, in the way that juju does.
func (p *Printer) Error(err error) {
	prefix := p.paint(red, "ERROR") + " "
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		p.write(prefix + Clean(strings.TrimSuffix(line, "\n")) + "\n")
		prefix = ""
	}
}

// unsafe reports whether a character could move the cursor or reorder a line.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Clean spells out the characters that a terminal would obey.
func Clean(text string) string {
	return escape(strings.ToValidUTF8(text, "\uFFFD"), unsafe, func(r rune) string {
		return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
	})
}

func escape(text string, chosen func(rune) bool, spell func(rune) string) string {
	if !strings.ContainsFunc(text, chosen) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if chosen(r) {
			escaped.WriteString(spell(r))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
