package bundle

import (
	"strings"
	"unicode"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
)

func (d *decoder) applyFlags(opts Options) {
	for _, arg := range opts.Sets {
		d.applySet(arg)
	}
	for _, arg := range opts.Storage {
		if app, entry := d.directiveFlag("--storage", arg); app != nil {
			for name, value := range directives(d, entry, diag.StorageDirectiveField, storage.ParseDirective) {
				put(&app.Storage, name, value)
			}
		}
	}
	for _, arg := range opts.Devices {
		if app, entry := d.directiveFlag("--device", arg); app != nil {
			for name, value := range directives(d, entry, diag.DeviceDirectiveField, devices.ParseConstraints) {
				put(&app.Devices, name, value)
			}
		}
	}
}

// IsSetArgument reports whether an argument of --set has the right form. One that
// has not may be a value with its name missing, so no message quotes it.
func IsSetArgument(arg string) bool {
	target, _, assigned := strings.Cut(arg, "=")
	application, option, _ := strings.Cut(target, ".")
	return assigned && application != "" && option != "" && !strings.ContainsFunc(target, unicode.IsSpace)
}

func (d *decoder) applySet(arg string) {
	if !IsSetArgument(arg) {
		d.problems.Error(diag.Pos{File: "--set"}, diag.MalformedSetFlag{})
		return
	}
	target, value, _ := strings.Cut(arg, "=")
	name, option, _ := strings.Cut(target, ".")
	n := yamltree.Argument("--set "+target, value)
	text, ok := d.option(strings.TrimPrefix(name, "*"), yamltree.Entry{Key: option, At: n.At, Value: n})
	if !ok {
		return
	}
	text.Explicit = true
	if name == "*" {
		d.setEverywhere(option, text)
		return
	}
	app := d.applicationOfFlag(name, n.At)
	if app == nil {
		return
	}
	if option == "trust" {
		app.Trust = d.boolean(n, "trust")
		return
	}
	put(&app.Options, option, text)
}

func (d *decoder) setEverywhere(option string, text Text) {
	if option == "trust" {
		d.problems.Error(text.At, diag.TrustSetEverywhere{})
		return
	}
	d.bundle.Overrides[option] = text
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
		d.problems.Error(n.At, diag.MalformedDirectiveFlag{})
		return nil, nil
	}
	return d.applicationOfFlag(app, n.At), []yamltree.Entry{{Key: name, At: n.At, Value: n}}
}

// applicationOfFlag returns the application that a flag names, or nil.
func (d *decoder) applicationOfFlag(name string, at diag.Pos) *Application {
	if d.draft.applications[name] == nil {
		d.problems.Error(at, diag.UnknownFlagApplication{Application: name, Alternatives: d.alternatives(name, d.draft.applications)})
	}
	return d.bundle.Applications[name]
}
