package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Record edits the model's record. What it leaves empty stays as it is.
type Record struct {
	Forget, Remember []record.Mapping
	// Created adds, by application, to the machines that Bundler made.
	Created map[string][]string
	// Directives adds, by machine, what those were asked for with.
	Directives map[string]string

	Deployment       *record.Deployment
	ForgetDeployment string
	Sources          *record.Sources
	// Sensitive replaces each application's entry. One with no names erases it.
	Sensitive []record.Sensitive
	// Floats replaces each application's entry. One with no options erases it.
	Floats map[string]map[string]string

	// EraseIntents names the applications whose intents to erase.
	EraseIntents []string
	// Intent is the run's own. Deferred is what it leaves of an interrupted run's.
	Intent, Deferred *record.Intent

	// DropEntries holds the keys of damaged entries to erase.
	DropEntries []string

	// AfterRemovals marks the edit that forgets what the plan has removed.
	AfterRemovals bool
}

// Kind implements Action.
func (Record) Kind() Kind { return KindRecord }

// Edit makes the edits.
func (e Record) Edit(r *record.Record) {
	for _, mapping := range e.Forget {
		r.Forget(mapping)
	}
	for _, mapping := range e.Remember {
		r.Remember(mapping)
	}
	for application, machines := range e.Created {
		r.AddCreated(application, machines...)
	}
	maps.Copy(r.Directives, e.Directives)

	if e.Deployment != nil {
		r.Deployments[e.Deployment.Name] = *e.Deployment
	}
	delete(r.Deployments, e.ForgetDeployment)
	if e.Sources != nil {
		r.SetSources(*e.Sources)
	}
	for _, s := range e.Sensitive {
		r.Sensitive[s.Application] = s
		if len(s.Options)+len(s.Annotations) == 0 {
			delete(r.Sensitive, s.Application)
		}
	}
	for application, options := range e.Floats {
		r.SetFloats(application, options)
	}

	r.EraseIntents(e.EraseIntents)
	if e.Deferred != nil {
		r.Intend(*e.Deferred)
	}
	if e.Intent != nil {
		r.Intend(*e.Intent)
	}
	r.Damaged = filter.Keep(r.Damaged, func(d record.DamagedEntry) bool { return !slices.Contains(e.DropEntries, d.Key) })
}

// alters reports whether the edits would change a record.
func (e Record) alters(r record.Record) bool {
	next := r.Clone()
	e.Edit(&next)
	return len(r.Patch(next)) > 0
}
