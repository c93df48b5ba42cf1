package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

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
		"overlay FILE", "var NAME=VALUE", "set APP.OPTION=VALUE", "storage APP:NAME=DIRECTIVE", "device APP:NAME=DIRECTIVE",
		"base BASE", "channel CHANNEL", "revision N", "target NAME", "lenient",
	}},
	{"What to include", []string{"only APP,...", "except APP,...", "no-relations", "defer-saas"}},
	{"Machines", []string{"map-machines LIST", "no-new-machines", "relocate", "explain"}},
	{"Charms", []string{"refresh", "change-channel", "allow-downgrade", "switch APP,...", "skip-actions APP,...", "trust", "force"}},
	{"Fetching", []string{"arch ARCH", "registry HOST", "update", "charmhub-url URL"}},
	{"Order", []string{"order APP,...", "relate-when-ready"}},
	{"Comparing", []string{"strict", "whole-model", "ignore KIND,...", "skip-secrets"}},
	{"Removing", []string{"prune", "machines", "release-machines", "destroy-storage", "abandon MACHINE,..."}},
	{"Approving", []string{"dry-run", "out PATH", "plan FILE", "confirm", "no-prompt"}},
	{"Waiting", []string{"wait", "settle DURATION", "accept-status STATUS,...", "retry N"}},
	{"Bundler's record in the model", []string{"name NAME", "drop-entry KEY"}},
	{"Output", []string{"format FORMAT", "summary", "origins", "list-targets", "show-secrets", "quiet", "verbose", "debug"}},
	{"General", []string{"site FILE", "timeout DURATION", "parallel N"}},
}

// regrouped holds, by command, the flags that serve another purpose there, and their groups.
var regrouped = map[string]map[string]string{
	"remove": {"force": "Removing", "skip-actions": "Removing"},
	"fetch":  {"out": "Fetching"},
	"export": {"out": "Output", "force": "Output"},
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
		// A command with no controller has no steps and no calls to show.
		if name == "quiet" || f.Lookup("model") != nil {
			flags[name] = flagHelp{short: byValue[shared.Lookup(name).Value].short, usage: usage}
		}
	}
	return flags
}

// listedFlag is a flag in its place in a command's help.
type listedFlag struct {
	flagHelp
	group, spelling string
}

// listFlags returns an action's flags in the order of their groups.
func listFlags(a action) []listedFlag {
	flags := flagsOf(a)
	var listed []listedFlag
	for _, group := range flagGroups {
		for _, spelling := range group.flags {
			name, _, _ := strings.Cut(spelling, " ")
			if help, has := flags[name]; has {
				listed = append(listed, listedFlag{help, cmp.Or(regrouped[a.info().Name][name], group.title), spelling})
			}
		}
	}
	position := func(f listedFlag) int {
		return slices.IndexFunc(flagGroups, func(g flagGroup) bool { return g.title == f.group })
	}
	slices.SortStableFunc(listed, func(a, b listedFlag) int { return position(a) - position(b) })
	return listed
}

// describeFlags sets flags out under the titles of their groups.
func describeFlags(flags []listedFlag) string {
	var text strings.Builder
	for i, f := range flags {
		if i == 0 || f.group != flags[i-1].group {
			text.WriteString("\n" + f.group + ":\n")
		}
		text.WriteString(f.format())
	}
	return text.String()
}

// format sets the usage beside the flag, or below a flag that is too long for that.
func (f listedFlag) format() string {
	const columns, usageColumn = 79, 26
	names := "  --" + f.spelling
	if f.short != "" {
		names = fmt.Sprintf("  -%s, --%s", f.short, f.spelling)
	}
	lines := view.Wrap(strings.Repeat(" ", usageColumn)+f.usage, columns, usageColumn)
	if len(names)+2 <= usageColumn {
		lines[0] = names + lines[0][len(names):]
	} else {
		lines = slices.Insert(lines, 0, names)
	}
	return strings.Join(lines, "\n") + "\n"
}
