// Package help holds the sandbox's command reference.
package help

import (
	_ "embed" // for the text
	"strings"
)

var (
	//go:embed help.txt
	general string
	//go:embed actions.txt
	actions string
	//go:embed settings.txt
	settings string
	//go:embed routes.txt
	routes string
	//go:embed logins.txt
	logins string
	//go:embed juju4.txt
	juju4 string
	//go:embed juju4_applications.txt
	juju4Applications string
)

// Text is the whole reference. Each command has one paragraph, which starts with its usage.
var Text = strings.Join([]string{general, actions, settings, routes, logins, juju4, juju4Applications}, "\n")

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
