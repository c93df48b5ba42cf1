package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

type diff struct {
	planning
	ignore list
}

func (*diff) another() action { return &diff{} }

func (*diff) info() cmd.Info {
	return cmd.Info{
		Name:    "diff",
		Args:    "BUNDLE",
		Purpose: "Show how the model differs from a bundle.",
		Doc: `
Prints what deploy would change, and the differences that it would leave. It
needs only read access. To preview removals, use deploy --prune --dry-run.

It exits 3 if deploy has a change to make, or for these kinds of difference:

    misplaced       a unit is not where the bundle places it
    surplus         an application has too many units
    fixed           Juju cannot change it in place, such as a base
    out-of-service  a saas or a relation is suspended or in error
    untrusted       an application does not have the trust that it asks for
    deferred        with --defer-saas, a saas has no offer yet
    unaccounted     with --whole-model, it belongs to no deployment

These kinds are listed, and count only with --strict:

    unstated        a value is set in the model, but not in the bundle
    extra-relation  a relation is not in the bundle
    dropped         it was deployed, and is no longer in the bundle
    narrowed        an application is less exposed than the bundle says
    revision        the channel has another revision

--ignore takes those kinds, and "offers". With --strict, diff exits 1 if it
finds no difference in a live model, but could not check everything.
`,
		Examples: `
    juju bundler diff ./bundle.yaml
    juju bundler diff ./bundle.yaml --overlay tls.yaml --strict --format json
    juju bundler diff -f site.yaml --strict --whole-model --skip-secrets
`,
	}
}

func (d *diff) flags(f *gnuflag.FlagSet, e *env) {
	d.planning.flags(f, e)
	d.deployFlags(f, e)
	f.BoolVar(&d.drift.Strict, "strict", false, "Count every kind of difference")
	f.BoolVar(&d.job.WholeModel, "whole-model", false, "Also count the applications, offers, saas and empty machines that belong to no deployment")
	f.Var(&d.ignore, "ignore", "Leave these kinds of difference out")
	f.BoolVar(&d.options.SkipMissingIncludes, "skip-secrets", false, "Do not compare the values and resources whose file is missing")
}

func (d *diff) init(args []string, e *env) error {
	d.dryRun, d.job.Diff = true, true
	for _, word := range d.ignore {
		var kind plan.DifferenceKind
		if err := (&choice[plan.DifferenceKind]{&kind, plan.Ignorable}).Set(word); err != nil {
			return fmt.Errorf("--ignore: %q is not a kind of difference; %w", word, err)
		}
		d.drift.Ignore = append(d.drift.Ignore, kind)
	}
	return d.planning.init(args, e)
}

func (d *diff) run(ctx context.Context, e *env) error {
	all := e.deployments
	return all.withJobs(ctx, func() error {
		for _, member := range all {
			member.noteSkipped()
		}
		drafts, unplanned := d.preview(ctx, e)
		var differing []string
		errs := make([]error, len(all))
		for i, member := range all {
			if drafts[i].Plan == nil {
				continue
			}
			if errs[i] = member.judge(drafts[i]); errors.Is(errs[i], errDiffers) {
				differing, errs[i] = append(differing, member.env.label), nil
			}
		}
		if err := cmp.Or(unplanned, all.failure(errs)); err != nil {
			return err
		}
		e.report.SiteVerdict(differing)
		if len(differing) > 0 {
			return errDiffers
		}
		return nil
	})
}

func (d *deployment) noteSkipped() {
	d.drift.Skipped = d.job.Bundle.Skipped
	if count := len(d.drift.Skipped); count > 0 {
		d.job.Problems.Note(diag.Pos{}, diag.IncludesNotCompared{Count: count})
	}
}

func (d *deployment) judge(draft converge.Draft) error {
	p, report := draft.Plan, d.env.report
	shown, verdict := d.drift.Judge(p)
	report.Preview(shown, true)
	if d.job.Problems.Errors() > 0 || slices.ContainsFunc(p.Problems, isOfScope) {
		// A faulty file or flag says nothing about the model.
		return converge.Refusal(p.Problems)
	}
	report.Verdict(verdict)
	if verdict.Differs() {
		return errDiffers
	}
	// Saved status never holds all that a live model does.
	if d.drift.Strict && len(verdict.Unchecked) > 0 && !draft.Snapshot.Saved {
		return fmt.Errorf("--strict could not check the model's %s", english.Join(verdict.Unchecked))
	}
	return nil
}

func isOfScope(p *diag.Problem) bool {
	switch p.Reason.(type) {
	case diag.MalformedApplicationGlob, diag.NoApplicationMatches, diag.InSeveralStages:
		return true
	}
	return false
}
