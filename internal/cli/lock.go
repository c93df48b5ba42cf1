package cli

import (
	"context"
	"errors"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	rendering "github.com/juju-bundler/juju-bundler/internal/render"
)

type lock struct {
	input
	job        converge.Job
	machineMap repeated
}

func (*lock) info() cmd.Info {
	return cmd.Info{
		Name:    "lock",
		Args:    "BUNDLE",
		Purpose: "Print an overlay that pins every charm and resource revision.",
		Doc: `
An application that is deployed gets its live channel and revisions. Any other
gets those that a deploy would give it now. With --refresh, all get the newest
of their channel, even if the bundle or an overlay pins others.
`,
		Examples: `
    juju bundler lock ./bundle.yaml -m staging > revisions.yaml
    juju bundler deploy ./bundle.yaml -m production --overlay revisions.yaml
`,
	}
}

func (l *lock) flags(f *gnuflag.FlagSet, e *env) {
	e.modelFlags(f)
	l.input.flags(f)
	scopeFlags(f, &l.job.Scope)
	f.Var(&l.machineMap, "map-machines", "As for deploy, since a machine's base and architecture choose the revision")
	f.BoolVar(&l.job.Consent.Refresh, "refresh", false, "Pin what each channel holds now, in place of the live revisions")
}

func (l *lock) init(args []string, e *env) (err error) {
	e.printsData = true
	l.job.Map, err = parseMap(l.machineMap)
	return errors.Join(err, l.input.init(args))
}

func (l *lock) run(ctx context.Context, e *env) error {
	if err := l.loadSound(ctx, e, &l.job); err != nil {
		return err
	}
	session, err := e.connect(ctx, readingModelAndCharms)
	if err != nil {
		return err
	}
	overlay, problems, err := session.PinRevisions(ctx, l.job)
	if err != nil {
		return err
	}
	e.report.Problems(problems)
	if problems.Errors() > 0 {
		return converge.Refusal(problems)
	}
	text, problems := rendering.Overlay(overlay, nil)
	if e.report.Problems(problems); problems.Errors() > 0 {
		return converge.Refusal(problems)
	}
	return e.print(text)
}
