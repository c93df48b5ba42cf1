package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

type address struct{ application string }

func (*address) info() cmd.Info {
	return cmd.Info{
		Name:    "address",
		Args:    "APPLICATION",
		Purpose: "Print the address of an application's first unit.",
		Doc: `
The first unit is the one with the lowest number that is not being removed. For
a subordinate, the address is that of its principal.
`,
		Examples: `
    curl "http://$(juju bundler address haproxy)/"
`,
	}
}

func (*address) flags(f *gnuflag.FlagSet, e *env) { e.modelFlags(f) }

func (a *address) init(args []string, e *env) (err error) {
	e.printsData = true
	a.application, err = onlyArgument(args, "application")
	return err
}

func (a *address) run(ctx context.Context, e *env) error {
	session, err := e.connect(ctx, readingModel)
	if err != nil {
		return err
	}
	snapshot, err := session.Status(ctx)
	if err != nil {
		return err
	}
	app := snapshot.Applications[a.application]
	if app == nil {
		unknown := diag.NotAmong(a.application, natural.Keys(snapshot.Applications))
		return wording.Err(diag.List{{Severity: diag.Error, Reason: diag.UnknownAddressApplication{Application: unknown}}})
	}
	first := slices.IndexFunc(app.Units, func(u *model.Unit) bool { return !u.Dying })
	if first < 0 {
		return fmt.Errorf("%s has no units", app.Name)
	}
	unit := cmp.Or(snapshot.Unit(app.Units[first].Principal), app.Units[first])
	if unit.Address == "" {
		return fmt.Errorf("%s has no address yet", unit.Name)
	}
	e.report.Doing("")
	e.report.Out.Line(unit.Address)
	return nil
}
