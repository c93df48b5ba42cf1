package charms

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Request says which applications need charms, and for what.
type Request struct {
	Bundle *bundle.Bundle
	Model  *model.Snapshot
	// Platforms has an entry for each application to resolve.
	Platforms map[string]model.Platform
	Consent   Consent
	// MaySwitch, if it is set, tells which live applications may take another charm, or the same from another source.
	MaySwitch func(application string) bool
	// LocalOptional makes a local charm that cannot be used a warning, and not an error.
	LocalOptional bool
	// Pins may hold one for each application.
	Pins map[string]Pin
}

// Set holds the choice for each application, but for those whose charm had an error.
type Set map[string]*Choice

// Platforms returns what was asked for, with what the choices have settled.
func (s Set) Platforms(asked map[string]model.Platform) map[string]model.Platform {
	platforms := make(map[string]model.Platform, len(asked))
	for name, p := range asked {
		platforms[name] = s.platformOf(name, p)
	}
	return platforms
}

func (s Set) platformOf(name string, asked model.Platform) model.Platform {
	if choice := s[name]; choice != nil {
		return model.Platform{Base: choice.Base, Arch: choice.Arch}
	}
	return asked
}

// Resolve chooses all the charms at once. What is wrong with a charm is a
// problem; the error is for what would spoil any other call too.
func Resolve(ctx context.Context, store Store, req Request) (Set, diag.List, error) {
	r := &resolver{Request: req, cache: newCache(store), choosers: map[string]*chooser{}}
	defer r.ahead.Wait()
	r.ahead.Go(func() { r.readAhead(ctx) })
	// Only its metadata shows that a charm is subordinate. So the first wave
	// guesses that an application with no units runs beside those it relates to,
	// and the second corrects any guess that was wrong.
	if err := r.wave(ctx, r.neighbours(func(bundle.Relation) bool { return true })); err != nil {
		return nil, nil, err
	}
	if err := r.wave(ctx, r.neighbours(r.set().containerScoped)); err != nil {
		return nil, nil, err
	}
	var problems diag.List
	for _, c := range natural.All(r.choosers) {
		problems = append(problems, c.problems...)
	}
	return r.set(), slices.Concat(problems, r.reportOutage(), r.retiredBases()), nil
}

type resolver struct {
	Request
	cache    *cache
	choosers map[string]*chooser
	// ahead holds the questions that were asked before their answers were needed.
	ahead sync.WaitGroup
}

// readAhead fills the cache with the store charms that are running, since most
// will be kept. It takes few calls at once, to leave room for the slow ones
// that go on to Charmhub.
func (r *resolver) readAhead(ctx context.Context) {
	var group errgroup.Group
	group.SetLimit(8)
	for name := range r.Platforms {
		if live := r.Model.Applications[name]; live != nil && !live.Charm.Local {
			group.Go(func() error {
				_, err := r.cache.inModel(ctx, live.Charm.URL)
				return err
			})
		}
	}
	// The cache keeps each error for whoever turns out to need that charm.
	_ = group.Wait()
}

func (r *resolver) set() Set {
	set := Set{}
	for name, c := range r.choosers {
		if c.choice != nil {
			set[name] = c.choice
		}
	}
	return set
}

// neighbours returns the platforms, with those of new applications that have no
// units filled in from the other end of the chosen relations.
func (r *resolver) neighbours(chosen func(bundle.Relation) bool) map[string]model.Platform {
	known, platforms := r.set(), maps.Clone(r.Platforms)
	for _, relation := range r.Bundle.Relations {
		for i, end := range relation.Ends {
			other := relation.Ends[1-i].Application
			p, wanted := platforms[end.Application]
			if !wanted || r.hasUnits(end.Application) || r.Model.Applications[end.Application] != nil || !r.hasUnits(other) || !chosen(relation) {
				continue
			}
			asked, inScope := r.Platforms[other]
			beside := known.platformOf(other, asked)
			if live := r.Model.Applications[other]; !inScope && live != nil {
				beside = model.Platform{Base: live.Base, Arch: live.Charm.Arch}
			}
			p.Arch, p.Preferred = cmp.Or(p.Arch, beside.Arch), cmp.Or(p.Preferred, beside.Base, beside.Preferred)
			platforms[end.Application] = p
		}
	}
	return platforms
}

func (r *resolver) hasUnits(name string) bool {
	app, live := r.Bundle.Applications[name], r.Model.Applications[name]
	return (app != nil && app.Units.Value > 0) || (live != nil && !live.Subordinate)
}

func (s Set) containerScoped(relation bundle.Relation) bool {
	a, b := s[relation.Ends[0].Application], s[relation.Ends[1].Application]
	if a == nil || b == nil || a.Metadata == nil || b.Metadata == nil {
		return true
	}
	match, err := Match(a.Side(relation.Ends[0]), b.Side(relation.Ends[1]))
	return err == nil && match.Container
}

// choosersAtOnce bounds the memory of a wave. The store limits its calls by itself.
const choosersAtOnce = 1024

// wave chooses for every application whose platform is new to it.
func (r *resolver) wave(ctx context.Context, platforms map[string]model.Platform) error {
	var group errgroup.Group
	group.SetLimit(choosersAtOnce)
	for name, p := range natural.All(platforms) {
		p = r.complete(name, p)
		if c := r.choosers[name]; c != nil && c.platform == p {
			continue
		}
		c := &chooser{resolver: r, app: r.Bundle.Applications[name], live: r.Model.Applications[name], platform: p}
		r.choosers[name] = c
		group.Go(func() error { return c.run(ctx) })
	}
	return group.Wait()
}

// complete fills in the defaults of an application's platform.
func (r *resolver) complete(name string, p model.Platform) model.Platform {
	p.Arch, p.Preferred = cmp.Or(p.Arch, r.Model.DefaultArch()), cmp.Or(p.Base, p.Preferred)
	if live := r.Model.Applications[name]; live != nil && r.Model.Kubernetes {
		// A refresh replaces the pods, so it can move them to another base.
		p.Base = r.Bundle.Applications[name].Base.Or(r.Bundle.DefaultBase).Value
		p.Preferred = cmp.Or(p.Base, live.Base)
	}
	return p
}

// chooser makes the choice for one application.
type chooser struct {
	*resolver
	app      *bundle.Application
	live     *model.Application
	platform model.Platform

	choice   *Choice
	problems diag.List
	// outage is the error of a question that Charmhub did not answer.
	outage error
}

func (c *chooser) run(ctx context.Context) error {
	choice, err := c.choose(ctx)
	refused, isRefusal := errors.AsType[*refusal](err)
	severity := diag.Error
	if c.LocalOptional && c.app.Charm.Name == "" {
		severity = diag.Warning
	}
	switch {
	case isRefusal:
		c.problems.Add(severity, c.app.Charm.At, refused.reason)
	case fatal(ctx, err):
		return err
	case unanswered(err):
		c.outage = err
	case err != nil:
		c.problems.Add(severity, c.app.Charm.At, diag.CharmUnavailable{Application: c.app.Name, Cause: err.Error()})
	default:
		choice.Resources = readResources(c.app, choice, &c.problems)
		c.checkUploads(choice)
		c.choice = choice
	}
	return nil
}

// fatal reports whether an error spoils the whole plan, and not just one choice.
func fatal(ctx context.Context, err error) bool {
	kinds := []error{model.ErrDisconnected, model.ErrUnreadable, model.ErrDenied, model.ErrStale}
	isKind := func(kind error) bool { return errors.Is(err, kind) }
	return err != nil && (ctx.Err() != nil || slices.ContainsFunc(kinds, isKind))
}

// refusal is an error that is reported by its reason, which says what to do about it.
type refusal struct{ reason diag.Reason }

func (*refusal) Error() string { return "the charm was refused" }

func (c *chooser) choose(ctx context.Context) (*Choice, error) {
	choice, err := c.decide(ctx)
	if err != nil {
		return nil, err
	}
	newCharm := c.live == nil || choice.Refresh
	if newCharm && !choice.Local && c.likelyHasResources() {
		// Only the metadata tells for sure, and by then the list could be here.
		c.listAhead(ctx, choice.Charm)
	}
	err = c.readMetadata(ctx, choice)
	if err != nil && !errors.Is(err, ErrUnchecked) {
		return nil, err
	}
	if choice.DeclaredResources, err = c.declaredResources(ctx, choice.Charm); err != nil || !newCharm {
		return choice, err
	}
	if err := c.checkArch(choice.Charm); err != nil && !c.Consent.Force {
		return nil, err
	}
	choice.StoreResources, err = c.resourcesForNewCharm(ctx, choice)
	return choice, err
}

// readMetadata fills in what the chosen charm declares, and the one that it replaces.
func (c *chooser) readMetadata(ctx context.Context, choice *Choice) (err error) {
	switch {
	case choice.Metadata != nil:
	case c.live != nil && !choice.Refresh:
		choice.Metadata, err = c.cache.inModel(ctx, choice.URL)
	default:
		choice.Metadata, err = c.cache.describe(ctx, choice.Charm, c.Consent.Force)
	}
	if !choice.Refresh || (err != nil && !errors.Is(err, ErrUnchecked)) {
		return err
	}
	choice.Replaced, err = c.cache.inModel(ctx, c.live.Charm.URL)
	if choice.Metadata != nil {
		choice.Running = choice.Replaced
	}
	return err
}
