package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"

	"github.com/juju/gnuflag"
	"github.com/juju/utils/v3"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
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
func (p *planning) describeRun() planfile.Run {
	job := p.job
	flags := map[string]string{
		"name":         job.Name,
		"only":         strings.Join(natural.Sorted(job.Scope.Only), ","),
		"except":       strings.Join(natural.Sorted(job.Scope.Except), ","),
		"order":        strings.Join(p.order, ","),
		"skip-actions": strings.Join(natural.Sorted(job.SkipActions), ","),
	}
	for name, given := range map[string]bool{
		"prune": job.Prune, "machines": job.RemoveMachines, "relocate": job.Relocate, "trust": job.Trust,
		"refresh": job.Consent.Refresh, "change-channel": job.Consent.ChangeChannel,
		"no-relations": job.NoRelations, "relate-when-ready": job.RelateWhenReady,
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

// savePlan writes the file that --out names.
func (p *planning) savePlan(e *env, planned *plan.Plan, snapshot *model.Snapshot) error {
	run := p.describeRun()
	run.Controller = e.client.ControllerUUID()
	text, err := planfile.New(planned, snapshot, run).Encode()
	if err == nil {
		err = checkReplaceable(p.saved.out)
	}
	if err == nil {
		err = utils.AtomicWriteFile(p.saved.out, text, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot save the plan to %s: %w", p.saved.out, err)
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
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() == 0:
		return nil
	}
	data, err := readFile(name, planfile.MaxSize)
	if err != nil {
		return err
	}
	if _, err := planfile.VersionOf(name, data); err != nil {
		return errors.New("that file is not a saved plan, and is left as it is")
	}
	return nil
}

// readSavedPlan holds the job to the file that --plan names, if it names one.
func (p *planning) readSavedPlan(ctx context.Context, e *env) error {
	name := p.saved.plan
	if name == "" {
		return nil
	}
	refuse := func(err error) error {
		return fmt.Errorf("cannot use the plan %s: %w; %w", name, err, converge.ErrRefused)
	}
	data, err := readFile(name, planfile.MaxSize)
	if err != nil {
		return refuse(err)
	}
	file, err := planfile.Decode(name, data)
	if err != nil {
		return refuse(err)
	}
	run := p.describeRun()
	if err := file.CheckRun(run); err != nil {
		return refuse(err)
	}
	if _, err := e.connect(ctx, "Checking the saved plan..."); err != nil {
		return err
	}
	if err := file.CheckModel(e.client.Controller+":"+e.client.Model, e.client.UUID); err != nil {
		return refuse(err)
	}
	run.Controller = e.client.ControllerUUID()
	allowed, sameBundle := file.Approval(run)
	p.job.Reviewed, p.job.Pins = &converge.Reviewed{Approval: allowed, SameBundle: sameBundle, Unread: file.Unread, Deployment: p.job.Name}, file.Pins()
	return nil
}
