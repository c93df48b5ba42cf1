package converge

import (
	"context"
	"errors"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Site is the deployments of one command, in the order in which they are made.
//
// They are read, planned and waited for together, and changed one after another. A run
// never holds one model's lock or lease while it waits for anything of another's, so two
// runs cannot block each other, whatever order each has.
type Site []Member

// Member is one deployment of a site.
type Member struct {
	// Name is the model's, for errors. It is empty if the command has no other member.
	Name string
	// UUID is the model's. Several members may have one.
	UUID     string
	Session  *Session
	Job      Job
	Operator Operator
	// Unreached stands in place of Session if the model could not be connected to. Only Preview allows that.
	Unreached error
}

// together calls f with the position of each member, all at once, and returns their errors.
func (site Site) together(f func(i int) error) []error {
	errs := make([]error, len(site))
	var group sync.WaitGroup
	for i := range site {
		group.Go(func() { errs[i] = f(i) })
	}
	group.Wait()
	return errs
}

// Failure returns an error for each member as one error, or nil.
func (site Site) Failure(errs []error) error {
	var failed model.Errors
	for i, err := range errs {
		switch {
		case err == nil:
			continue
		case site[i].Name == "":
			return err
		}
		failed = append(failed, model.Error{Model: site[i].Name, Err: err})
	}
	if len(failed) == 0 {
		return nil
	}
	return failed
}

var errOtherFailed = errors.New("another model has failed")

// Wait calls a wait of every member's session. The first that fails ends the others.
func (site Site) Wait(ctx context.Context, wait func(*Session, context.Context, Job) error) error {
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return site.Failure(site.together(func(i int) error {
		err := wait(site[i].Session, waiting, site[i].Job)
		if errors.Is(context.Cause(waiting), errOtherFailed) {
			return nil
		}
		// At the deadline each tells what it was waiting for.
		if err != nil && ctx.Err() == nil {
			cancel(errOtherFailed)
		}
		return err
	}))
}

// Preview plans every job, each as if the others had done their part, and writes nothing.
// The draft of a member that has failed has no plan.
func (site Site) Preview(ctx context.Context) ([]Draft, error) {
	site = site.withSharedSettings()
	return site.draft(ctx, func(i int) (Draft, error) {
		if err := site[i].Unreached; err != nil {
			return Draft{}, err
		}
		return site[i].Session.preview(ctx, site[i].Job)
	})
}

// Apply makes every model match its job. It changes none until all have been planned and approved.
func (site Site) Apply(ctx context.Context) error {
	if len(site) == 1 {
		return site[0].Session.Apply(ctx, site[0].Job, site[0].Operator)
	}
	site = site.withSharedSettings()
	runs := make([]*run, len(site))
	turns := map[string]*sync.Mutex{}
	for i, m := range site {
		runs[i], turns[m.UUID] = m.Session.newRun(m.Job, m.Operator), new(sync.Mutex)
	}
	drafts, err := site.draft(ctx, func(i int) (Draft, error) {
		// Otherwise one would report that it waits for another run on this host.
		turns[site[i].UUID].Lock()
		defer turns[site[i].UUID].Unlock()
		return runs[i].draft(ctx)
	})
	if err := site.approve(ctx, runs, drafts, err); err != nil {
		return err
	}
	q := &sequence{site: site, runs: runs, drafts: drafts, errs: make([]error, len(site))}
	return site.Failure(q.carryOut(ctx))
}
