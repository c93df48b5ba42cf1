// Package help holds the sandbox's command reference.
package help

import (
	_ "embed" // for the text
	"strings"
)

// Text is the whole reference. Each command has one paragraph, which starts with its usage.
//
//go:embed help.txt
var Text string

// Command returns the paragraph about a command, or "" if there is no such command.
func Command(name string) string {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(Text), "\n\n") {
		words := strings.Fields(paragraph)
		if len(words) > 1 && words[0] == "sandbox" && words[1] == name {
			return paragraph
		}
	}
	return ""
}
