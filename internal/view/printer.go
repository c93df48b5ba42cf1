// Package view shows plans, progress and problems as text, JSON or DOT. No other
// package formats for people. Whatever it is given is treated as untrusted text.
package view

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
)

// Options says what to show, and how.
type Options struct {
	// Explain adds each bundle machine's candidates.
	Explain bool
	// Summary shortens a plan to its hosts, its removals and counts of the rest.
	Summary     bool
	ShowSecrets bool
	Colour      bool
	// Columns is the width to wrap text at. Zero leaves lines whole.
	Columns int
}

// Printer writes to one stream.
type Printer struct {
	Options
	*stream
}

// stream keeps the first error, and then writes no more.
type stream struct {
	w   io.Writer
	err error
}

// New returns a printer for w.
func New(w io.Writer, options Options) *Printer {
	return &Printer{options, &stream{w: w}}
}

// showing returns a printer for the same stream that shows plans in another way.
func (p *Printer) showing(show Options) *Printer {
	show.Colour, show.Columns = p.Colour, p.Columns
	return &Printer{show, p.stream}
}

// Err returns the first error of writing.
func (p *Printer) Err() error { return p.err }

// style is how text looks on a terminal that has colours.
type style color.Attribute

const (
	plain  = style(color.Reset)
	bold   = style(color.Bold)
	faint  = style(color.Faint)
	red    = style(color.FgRed)
	green  = style(color.FgGreen)
	yellow = style(color.FgYellow)
)

func (p *Printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, text)
	}
}

// paint is the only way from outside text to a line, so it is where that is cleaned.
func (p *Printer) paint(s style, text string) string {
	if !p.Colour || s == plain {
		return Clean(text)
	}
	brush := color.New(color.Attribute(s))
	// The library would decide by standard output alone.
	brush.EnableColor()
	return brush.Sprint(Clean(text))
}

func (p *Printer) linef(s style, format string, args ...any) {
	for _, line := range p.wrap(fmt.Sprintf(format, args...)) {
		p.write(p.paint(s, line) + "\n")
	}
}

// marked prints a line in which only the first word has a style.
func (p *Printer) marked(indent string, s style, mark, text string) {
	lines := strings.Join(p.wrap(indent+mark+" "+text), "\n")
	p.write(indent + p.paint(s, mark) + strings.TrimPrefix(lines, indent+mark) + "\n")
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
			widths[i] = max(widths[i], runewidth.StringWidth(Clean(cell)))
		}
	}
	return widths
}

func (p *Printer) row(indent string, cells []string, widths map[int]int) {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(runewidth.FillRight(Clean(cell), widths[i]) + "  ")
	}
	p.Line(indent + strings.TrimRight(line.String(), " "))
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

// CleanLines is Clean for text that may have several lines.
func CleanLines(text string) string {
	return strings.Join(each(strings.Split(text, "\n"), Clean), "\n")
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
