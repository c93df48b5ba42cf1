package view

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// hang is how much deeper than its first line the rest of a wrapped line is set.
const hang = 4

// Wrap breaks a line between words so that it fits in the columns, and starts each
// later part with indent blanks. A word that is too long stays whole, and so does
// a flag with its value, so that both can be copied. Zero columns means no limit.
func Wrap(line string, columns, indent int) []string {
	if columns <= 0 || runewidth.StringWidth(line) <= columns {
		return []string{line}
	}
	text := strings.TrimLeft(line, " ")
	current := line[:len(line)-len(text)]
	width := len(current)
	var lines []string
	for i, word := range unbreakable(text) {
		size := runewidth.StringWidth(word)
		switch {
		case i == 0:
			current, width = current+word, width+size
		case width+1+size > columns && word != "":
			lines = append(lines, strings.TrimRight(current, " "))
			current, width = strings.Repeat(" ", indent)+word, indent+size
		default:
			current, width = current+" "+word, width+1+size
		}
	}
	return append(lines, current)
}

// unbreakable splits text at each blank, except between a flag and a value that
// has "=" in it, and between a machine's ID and its name.
func unbreakable(text string) []string {
	var words []string
	previous := ""
	for word := range strings.SplitSeq(text, " ") {
		flagValue := strings.HasPrefix(previous, "--") && strings.Contains(word, "=")
		machineName := names.IsValidMachine(previous) && strings.HasPrefix(word, "(") && strings.Contains(word, ")")
		if flagValue || machineName {
			words[len(words)-1] += " " + word
		} else {
			words = append(words, word)
		}
		previous = word
	}
	return words
}

// wrap returns the parts of a line as they fit the terminal, made safe to print.
func (p *Printer) wrap(line string) []string {
	indent := len(line) - len(strings.TrimLeft(line, " "))
	return Wrap(Clean(line), p.Columns, indent+hang)
}
