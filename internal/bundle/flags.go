package bundle

import (
	"slices"
	"strings"

	"github.com/juju/juju/core/devices"
	"github.com/juju/juju/storage"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Variables reads the arguments of --var, for a yamltree.Parser.
func Variables(args []string) (map[string]*yamltree.Node, diag.List) {
	var problems diag.List
	variables := map[string]*yamltree.Node{}
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && name != "" {
			variables[name] = yamltree.Argument("--var "+name, value)
		} else {
			problems.Errorf(diag.Pos{File: "--var"}, "the form is NAME=VALUE")
		}
	}
	return variables, problems
}

// UnusedVariables reports each --var that matched nothing in the files that
// the parser has read.
func UnusedVariables(parser *yamltree.Parser) diag.List {
	var problems diag.List
	for name, value := range natural.All(parser.Variables) {
		if !slices.Contains(parser.Declared, name) {
			problems.Errorf(value.At, `no anchored value under "variables" is named %q`, name).Suggest(name, parser.Declared)
		}
	}
	return problems
}

func (d *decoder) applyFlags(opts Options) {
	for _, arg := range opts.Sets {
		d.applySet(arg)
	}
	for _, arg := range opts.Storage {
		if app, entry := d.directiveFlag("--storage", arg); app != nil {
			for name, value := range directives(d, entry, "storage", storage.ParseConstraints) {
				put(&app.Storage, name, value)
			}
		}
	}
	for _, arg := range opts.Devices {
		if app, entry := d.directiveFlag("--device", arg); app != nil {
			for name, value := range directives(d, entry, "device", devices.ParseConstraints) {
				put(&app.Devices, name, value)
			}
		}
	}
}

func (d *decoder) applySet(arg string) {
	target, value, assigned := strings.Cut(arg, "=")
	name, option, _ := strings.Cut(target, ".")
	if !assigned || name == "" || option == "" {
		d.problems.Errorf(diag.Pos{File: "--set"}, "the form is APP.OPTION=VALUE or *.OPTION=VALUE")
		return
	}
	n := yamltree.Argument("--set "+target, value)
	text, ok := d.userText(yamltree.Entry{Key: option, At: n.At, Value: n}, "option")
	switch {
	case !ok:
	case name == "*" && option == "trust":
		d.problems.Errorf(n.At, "trust is given to one application at a time").Hintf("name the application")
	case name == "*":
		d.bundle.Overrides[option] = Override{Text: text}
	default:
		if app := d.flagged(name, n.At); app != nil && option == "trust" {
			app.Trust = d.boolean(n, "trust")
		} else if app != nil {
			text.Explicit = true
			put(&app.Options, option, text)
		}
	}
}

// directiveFlag reads APP:NAME=DIRECTIVE as the application, or nil, and the
// section that a bundle would give it.
func (d *decoder) directiveFlag(flag, arg string) (*Application, []yamltree.Entry) {
	target, directive, assigned := strings.Cut(arg, "=")
	if !assigned && flag == "--storage" {
		// As in Juju, a name alone asks for one instance.
		directive = "1"
	}
	n := yamltree.Argument(flag+" "+target, directive)
	app, name, _ := strings.Cut(target, ":")
	if app == "" || name == "" || directive == "" {
		d.problems.Errorf(n.At, "for a bundle, the form is APP:NAME=DIRECTIVE")
		return nil, nil
	}
	return d.flagged(app, n.At), []yamltree.Entry{{Key: name, At: n.At, Value: n}}
}

// flagged returns the application that a flag names, or nil.
func (d *decoder) flagged(name string, at diag.Pos) *Application {
	if d.draft.applications[name] == nil {
		suggest(d, d.problems.Errorf(at, "the bundle has no application %q", name), name, d.draft.applications)
	}
	return d.bundle.Applications[name]
}
