package cli

import (
	"context"
	_ "embed" // for the scripts' templates
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
)

var (
	//go:embed completion.bash.tmpl
	bashTemplate string
	//go:embed completion.zsh.tmpl
	zshTemplate string
)

type completion struct{ template string }

func (*completion) info() cmd.Info {
	return cmd.Info{
		Name:    "completion",
		Args:    "bash|zsh",
		Purpose: "Print a script for the shell's tab completion.",
		Doc: `
It completes "juju-bundler". What follows "juju" is left to Juju's own script.
`,
		Examples: `
    source <(juju-bundler completion bash)
    juju-bundler completion zsh > "${fpath[1]}/_juju-bundler"
`,
	}
}

func (*completion) flags(*gnuflag.FlagSet, *env) {}

func (c *completion) init(args []string, _ *env) error {
	shell, err := onlyArgument(args, "shell")
	if c.template = map[string]string{"bash": bashTemplate, "zsh": zshTemplate}[shell]; err == nil && c.template == "" {
		return fmt.Errorf("cannot complete for %q; choose from bash, zsh", shell)
	}
	return err
}

func (c *completion) run(_ context.Context, e *env) error {
	script, err := template.New("").Funcs(template.FuncMap{
		"join": strings.Join,
		// These have a meaning within a quoted specification for zsh's _arguments.
		"zsh": strings.NewReplacer(`'`, `'\''`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace,
	}).Parse(c.template)
	if err != nil {
		return err
	}
	return script.Execute(e.Stdout, syntaxes())
}

// syntax is what a shell needs to know of a command.
type syntax struct {
	cmd.Info
	// Words are all that its argument may be. Without them it may be a file.
	Words []string
	Flags []flagSyntax
}

type flagSyntax struct {
	Name, Usage string
	TakesValue  bool
	Choices     []string
}

// Long reports whether "=" may join the flag to its value. In -m=x it is part of the value.
func (f flagSyntax) Long() bool { return strings.HasPrefix(f.Name, "--") }

// syntaxes reads each command's own flags, so that completion cannot fall behind.
func syntaxes() []syntax {
	var all []syntax
	var names []string
	for _, action := range actions() {
		c, f := &command{action: action}, gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
		new(cmd.Log).AddFlags(f)
		c.SetFlags(f)
		s := syntax{Info: action.info()}
		if strings.Contains(s.Args, "|") {
			s.Words = strings.Split(s.Args, "|")
		}
		usages := map[gnuflag.Value]string{}
		f.VisitAll(func(flag *gnuflag.Flag) { usages[flag.Value] = max(usages[flag.Value], flag.Usage) })
		f.VisitAll(func(flag *gnuflag.Flag) { s.Flags = append(s.Flags, syntaxOf(flag, usages[flag.Value])) })
		all, names = append(all, s), append(names, s.Name)
	}
	return slices.Concat(all, []syntax{
		{Info: cmd.Info{Name: "help", Purpose: "Show help on a command."}, Words: names},
		{Info: cmd.Info{Name: "version", Purpose: "Print the version."}},
	})
}

func syntaxOf(flag *gnuflag.Flag, usage string) flagSyntax {
	s := flagSyntax{Name: "--" + flag.Name, Usage: usage, TakesValue: true}
	if len(flag.Name) == 1 {
		s.Name = "-" + flag.Name
	}
	switch value := flag.Value.(type) {
	case interface{ IsBoolFlag() bool }:
		s.TakesValue = !value.IsBoolFlag()
	case interface{ choices() []string }:
		s.Choices = value.choices()
	}
	return s
}
