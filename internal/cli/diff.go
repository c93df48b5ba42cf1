package cli

import (
	"context"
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
	rules  plan.DriftRules
	ignore list
}

func (*diff) info() cmd.Info {
	return cmd.Info{
		Name:    "diff",
		Args:    "BUNDLE",
		Purpose: "Show how the model differs from a bundle.",
		Doc: `
Prints what deploy would change with the same flags, what it would leave
different, and a verdict. It writes nothing, and needs only read access.

It exits 3 if the model lacks anything that the bundle states, whether or not
deploy can mend it, or has a surplus unit. Values set by hand, narrowed exposure,
extra relations, newer revisions and what the bundle has dropped are listed, and
count only with --strict. With --strict, a run that finds no difference but could
not check everything exits 1.

--ignore takes any of these kinds: dropped, extra-relation, fixed, misplaced,
narrowed, offers, out-of-service, revision, surplus, unaccounted, unstated,
untrusted.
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
	f.BoolVar(&d.rules.Strict, "strict", false, "Also count the differences on which the bundle is silent")
	f.BoolVar(&d.job.WholeModel, "whole-model", false, "Also count the applications, offers, saas and empty machines that no deployment accounts for")
	f.Var(&d.ignore, "ignore", "Leave these kinds of difference out")
	f.BoolVar(&d.options.SkipMissingIncludes, "skip-secrets", false, "Do not compare the values and resources whose file is missing")
}

func (d *diff) init(args []string, e *env) error {
	d.dryRun, d.job.Diff = true, true
	for _, word := range d.ignore {
		var kind plan.DifferenceKind
		if err := (&choice[plan.DifferenceKind]{&kind, plan.Ignorable}).Set(word); err != nil {
			return fmt.Errorf("--ignore: %q is no kind of difference; %w", word, err)
		}
		d.rules.Ignore = append(d.rules.Ignore, kind)
	}
	return d.planning.init(args, e)
}

func (d *diff) run(ctx context.Context, e *env) error {
	return d.withJob(ctx, e, func() error {
		d.rules.Skipped = d.job.Bundle.Skipped
		if count := len(d.rules.Skipped); count > 0 {
			d.job.Problems.Note(diag.Pos{}, diag.IncludesNotCompared{Count: count})
		}
		p, _, err := d.preview(ctx, e)
		if err != nil {
			return err
		}
		return d.judge(e, p)
	})
}

func (d *diff) judge(e *env, p *plan.Plan) error {
	shown, verdict := d.rules.Judge(p)
	e.report.Preview(shown, true)
	if d.job.Problems.Errors() > 0 || slices.ContainsFunc(p.Problems, isOfScope) {
		// A faulty file or flag says nothing about the model.
		return converge.Refusal(p.Problems)
	}
	e.report.Verdict(verdict)
	if verdict.Differs() {
		return errDiffers
	}
	// Saved status never holds all that a live model does.
	if d.rules.Strict && len(verdict.Unchecked) > 0 && d.fromStatus == "" {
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
