package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/juju/gnuflag"
	"github.com/juju/utils/v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/planfile"
)

// savedPlan is the flags that save a plan, and that carry a saved one out.
type savedPlan struct{ out, plan string }

func (s *savedPlan) flags(f *gnuflag.FlagSet) {
	f.StringVar(&s.out, "out", "", "With --dry-run, save the plan to this file")
	f.StringVar(&s.plan, "plan", "", "Do what this saved plan says, and nothing else")
}

func (p *planning) checkSavedPlanFlags() error {
	switch {
	case p.saved.out != "" && !p.dryRun:
		return errors.New("--out needs --dry-run")
	case p.saved.out == "-" || p.saved.plan == "-":
		return errors.New("--out and --plan take the name of a file, not -")
	case p.saved.out != "" && p.saved.plan != "":
		return errors.New("--out and --plan cannot be given together")
	case p.saved.out+p.saved.plan != "" && p.fromStatus != "":
		return errors.New("--out and --plan need a controller, and cannot be given with --from-status")
	case p.saved.plan != "" && p.confirmAll:
		return errors.New("--plan and --confirm cannot be given together")
	}
	return nil
}

// describeRun says what a plan of this command is made from. Its flags are those
// without which a run would do only part of the plan, or do it in another order.
func (d *deployment) describeRun() planfile.Run {
	job := d.job
	flags := map[string]string{
		"name":         job.Name,
		"only":         strings.Join(natural.Sorted(job.Scope.Only), ","),
		"except":       strings.Join(natural.Sorted(job.Scope.Except), ","),
		"order":        strings.Join(d.order, ","),
		"skip-actions": strings.Join(natural.Sorted(job.SkipActions), ","),
	}
	for name, given := range map[string]bool{
		"prune": job.Prune, "machines": job.RemoveMachines, "relocate": job.Relocate, "trust": job.Trust,
		"refresh": job.Consent.Refresh, "change-channel": job.Consent.ChangeChannel,
		"no-relations": job.NoRelations, "relate-when-ready": job.RelateWhenReady, "defer-saas": job.DeferSaas,
	} {
		if given {
			flags[name] = "true"
		}
	}
	maps.DeleteFunc(flags, func(_, value string) bool { return value == "" })
	run := planfile.Run{Command: planfile.Deploy, Flags: flags, Bundle: job.Bundle}
	if job.Remove {
		run.Command = planfile.Remove
	}
	return run
}

// write saves the plans in the file that --out names.
func (s savedPlan) write(all deployments, drafts []converge.Draft) error {
	var plans []planfile.File
	for i, d := range all {
		run := d.describeRun()
		run.Controller = d.env.client.ControllerUUID()
		plans = append(plans, planfile.New(drafts[i].Plan, drafts[i].Snapshot, run))
	}
	text, err := planfile.Encode(plans...)
	if err == nil {
		err = checkReplaceable(s.out)
	}
	if err == nil {
		err = utils.AtomicWriteFile(s.out, text, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot save the plan to %s: %w", s.out, err)
	}
	return nil
}

// checkReplaceable lets a plan replace only an empty file or another plan.
func checkReplaceable(name string) error {
	info, err := os.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory; if a site file's out is meant for fetch or export, type --out for those instead")
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() == 0:
		return nil
	}
	data, err := yamltree.ReadFile(name, planfile.MaxSize)
	if err != nil {
		return err
	}
	if _, err := planfile.VersionOf(name, data); err != nil {
		return errors.New("that file is not a saved plan, and is left as it is")
	}
	return nil
}

// read holds each job to its plan in the file that --plan names, if it names one.
func (s savedPlan) read(ctx context.Context, all deployments) error {
	if s.plan == "" {
		return nil
	}
	plans, err := s.decode(len(all))
	if err != nil {
		return s.refuse(err)
	}
	if err := all.connect(ctx, "Checking the saved plan..."); err != nil {
		return err
	}
	return all.each(func(d *deployment) error { return s.refuse(d.holdTo(plans[slices.Index(all, d)])) })
}

func (s savedPlan) decode(wanted int) ([]planfile.File, error) {
	data, err := yamltree.ReadFile(s.plan, planfile.MaxSize)
	if err != nil {
		return nil, err
	}
	plans, err := planfile.Decode(s.plan, data)
	if err == nil && len(plans) != wanted {
		return nil, fmt.Errorf("it is a plan for %s, and this run has %d", english.Count(len(plans), "deployment"), wanted)
	}
	return plans, err
}

// refuse returns nil if there is no cause.
func (s savedPlan) refuse(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("cannot use the plan %s: %w; %w", s.plan, cause, converge.ErrRefused)
}

func (d *deployment) holdTo(file planfile.File) error {
	run := d.describeRun()
	if err := cmp.Or(file.CheckModel(d.env.fullName(), d.env.client.UUID), file.CheckRun(run)); err != nil {
		return err
	}
	run.Controller = d.env.client.ControllerUUID()
	allowed, sameBundle := file.Approval(run)
	d.job.Reviewed, d.job.Pins = &converge.Reviewed{Approval: allowed, SameBundle: sameBundle, Unread: file.Unread, Deployment: d.job.Name}, file.Pins()
	return nil
}
