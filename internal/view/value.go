package view

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// These bound how much of a value the text shows. JSON has it all.
const (
	longValue    = 100
	longDiff     = 40
	longDiffLine = 240
)

// printSetting prints a value that a change sets, beside the one that it replaces.
func (p *Printer) printSetting(s setting) {
	before, after := s.readable(s.Old), s.readable(s.New)
	switch {
	case before == "":
		p.linef(faint, "      %s: %s", s.Name, quote(after))
	case strings.Contains(before, "\n") && strings.Contains(after, "\n"):
		p.linef(faint, "      %s:", s.Name)
		p.lineDiff(before, after)
	default:
		before, after = fromFirstDifference(before, after)
		p.linef(faint, "      %s: %s -> %s", s.Name, before, after)
	}
}

// lineDiff prints the lines that differ, with a few around them.
func (p *Printer) lineDiff(before, after string) {
	if !strings.HasSuffix(before, "\n") && !strings.HasSuffix(after, "\n") {
		// Otherwise the diff would remark on it for both.
		before, after = before+"\n", after+"\n"
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("", []byte(before), "", []byte(after))), "\n@@")
	lines := strings.Split(strings.TrimSuffix("@@"+hunks, "\n"), "\n")
	styles := map[byte]style{'-': red, '+': green, '@': faint}
	for _, line := range lines[:min(len(lines), longDiff)] {
		if runes := []rune(line); len(runes) > longDiffLine {
			line = string(runes[:longDiffLine]) + "..."
		}
		// A line of a file is not wrapped, since its blanks may matter.
		p.write("        " + p.paint(styles[line[0]], strings.ReplaceAll(line, "\t", "    ")) + "\n")
	}
	if len(lines) > longDiff {
		p.linef(faint, "        and %d more lines; --format json has both values", len(lines)-longDiff)
	}
}

// fromFirstDifference quotes two values. If they are long and begin alike, it
// leaves out enough of the beginning that the difference shows.
func fromFirstDifference(before, after string) (string, string) {
	const context = 20
	a, b := []rune(before), []rune(after)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same <= longValue-context || max(len(a), len(b)) <= longValue {
		return quote(before), quote(after)
	}
	start := same - context
	return "..." + excerpt(a[start:], len(before)), "..." + excerpt(b[start:], len(after))
}

// quote leaves a value bare where that cannot mislead.
func quote(value string) string {
	if runes := []rune(value); len(runes) > longValue {
		return excerpt(runes, len(value))
	}
	if value == "" || value != strings.TrimSpace(value) || value != Clean(value) || strings.Contains(value, " -> ") {
		return strconv.Quote(value)
	}
	return value
}

// excerpt quotes the start of some text, and gives the size of the whole value.
func excerpt(text []rune, size int) string {
	if len(text) > longValue {
		return fmt.Sprintf("%q... (%d bytes)", string(text[:longValue]), size)
	}
	return fmt.Sprintf("%q (%d bytes)", string(text), size)
}

// readable returns one of the setting's values as an operator would write it.
func (s setting) readable(value string) string {
	if s.HasSizes {
		return shortenSizes(value)
	}
	return value
}

var (
	// Juju writes every size in MiB, and a storage directive with its count.
	sizeInMiB   = regexp.MustCompile(`(^|,|\bmem=|\broot-disk=)(\d+)M\b`)
	singleStore = regexp.MustCompile(`(^|,)1,(\d+[MGT])$`)
)

// shortenSizes rewrites constraints or a storage directive, such as "1,2048M", in
// the shortest form that means the same, such as "2G".
func shortenSizes(text string) string {
	text = sizeInMiB.ReplaceAllStringFunc(text, func(match string) string {
		parts := sizeInMiB.FindStringSubmatch(match)
		size, err := strconv.ParseUint(parts[2], 10, 64)
		if err != nil || size == 0 {
			return match
		}
		units := "MGT"
		for size%1024 == 0 && len(units) > 1 {
			size, units = size/1024, units[1:]
		}
		return fmt.Sprintf("%s%d%c", parts[1], size, units[0])
	})
	return singleStore.ReplaceAllString(text, "$1$2")
}
