package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

// flagGroup is the flags that serve one purpose. Each is its long name, and then
// a word for its value if it takes one.
type flagGroup struct {
	title string
	flags []string
}

// flagGroups orders the flags in every command's help.
var flagGroups = []flagGroup{
	{"The model", []string{"model MODEL", "controller NAME", "no-browser-login", "from-status FILE"}},
	{"The bundle", []string{
		"site FILE", "overlay FILE", "var NAME=VALUE", "set APP.OPTION=VALUE", "storage APP:NAME=DIRECTIVE", "device APP:NAME=DIRECTIVE",
		"base BASE", "channel CHANNEL", "revision N", "target NAME", "lenient", "name NAME",
	}},
	{"What to include", []string{"only APP,...", "except APP,...", "no-relations"}},
	{"Machines", []string{"map-machines LIST", "no-new-machines", "relocate", "explain"}},
	{"Charms", []string{"refresh", "change-channel", "allow-downgrade", "order APP,...", "skip-actions APP,...", "trust"}},
	{"Comparing", []string{"strict", "whole-model", "ignore KIND,...", "skip-secrets"}},
	{"Removing", []string{"prune", "machines", "release-machines", "destroy-storage", "abandon MACHINE,...", "drop-entry KEY"}},
	{"Approving", []string{"dry-run", "plan FILE", "confirm", "no-prompt", "force"}},
	{"Waiting", []string{"wait", "relate-when-ready", "settle DURATION", "accept-status STATUS,...", "retry N"}},
	{"Limits", []string{"timeout DURATION", "parallel N"}},
	{"Output", []string{"format FORMAT", "out PATH", "summary", "origins", "list-targets", "show-secrets", "quiet", "verbose", "debug"}},
}

// logUsages replaces what Juju's library says of the flags that all commands have.
var logUsages = map[string]string{
	"quiet":   "Print only results, warnings and errors",
	"verbose": "Print each step as it starts and ends",
	"debug":   "Also log each call to the controller",
}

// flagHelp is one flag in a command's help.
type flagHelp struct {
	short, usage string
}

// flagsOf returns an action's flags by their long names.
func flagsOf(a action) map[string]flagHelp {
	f := gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
	(&command{action: a}).SetFlags(f)
	shared := gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
	new(cmd.Log).AddFlags(shared)

	// A short flag and its long form have one Value, and only one has the usage.
	byValue := map[gnuflag.Value]flagHelp{}
	note := func(flag *gnuflag.Flag) {
		help := byValue[flag.Value]
		if len(flag.Name) == 1 {
			help.short = flag.Name
		}
		help.usage = cmp.Or(logUsages[flag.Name], help.usage, flag.Usage)
		byValue[flag.Value] = help
	}
	f.VisitAll(note)
	shared.VisitAll(note)

	flags := map[string]flagHelp{}
	f.VisitAll(func(flag *gnuflag.Flag) {
		help := byValue[flag.Value]
		if !slices.Contains([]string{"", "false", "0", "0s", "-1"}, flag.DefValue) {
			help.usage += " (default: " + flag.DefValue + ")"
		}
		if len(flag.Name) > 1 {
			flags[flag.Name] = help
		}
	})
	for name, usage := range logUsages {
		flags[name] = flagHelp{short: byValue[shared.Lookup(name).Value].short, usage: usage}
	}
	return flags
}

// describeFlags lists an action's flags by what they are for.
func describeFlags(a action) string {
	flags := flagsOf(a)
	var text strings.Builder
	describe := func(group flagGroup) {
		title := "\n" + group.title + ":\n"
		for _, spelling := range group.flags {
			name, _, _ := strings.Cut(spelling, " ")
			if help, has := flags[name]; has {
				text.WriteString(title + help.format(spelling))
				title = ""
				delete(flags, name)
			}
		}
	}
	for _, group := range flagGroups {
		describe(group)
	}
	describe(flagGroup{"Other", natural.Keys(flags)})
	return text.String()
}

// format sets the usage beside the flag, or below a flag that is too long for that.
func (h flagHelp) format(spelling string) string {
	const columns, usageColumn = 79, 26
	names := "  --" + spelling
	if h.short != "" {
		names = fmt.Sprintf("  -%s, --%s", h.short, spelling)
	}
	lines := view.Wrap(strings.Repeat(" ", usageColumn)+h.usage, columns, usageColumn)
	if len(names)+2 <= usageColumn {
		lines[0] = names + lines[0][len(names):]
	} else {
		lines = slices.Insert(lines, 0, names)
	}
	return strings.Join(lines, "\n") + "\n"
}
