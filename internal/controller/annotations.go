package controller

import (
	"context"
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Juju merges a write into an entity's annotations, but some releases of 4.0 may
// replace them all, and do not say so. There, each write carries the annotations that
// were read just before it. That loses nothing on either kind of controller, but it
// undoes what another client writes in between. So it ends once ClaimLease, which is
// a run's first write, has seen the controller merge.

// merges reports whether a write is known to leave other annotations alone.
func (c *connection) merges() bool {
	return !c.server().MayReplaceAnnotations() || c.seenToMerge.Load()
}

// Annotate implements apply.Target.
func (w Writer) Annotate(ctx context.Context, entity apply.Entity, values map[string]string) error {
	switch {
	case entity.Machine != "":
		return w.annotate(ctx, w.api(), names.MachineTag(entity.Machine), values)
	case entity.Application != "":
		return w.annotate(ctx, w.api(), names.ApplicationTag(entity.Application), values)
	}
	return w.annotateModel(ctx, values)
}

// annotateModel takes none of the slots for calls in flight, so that slow changes
// cannot keep a lease from being renewed.
func (w Writer) annotateModel(ctx context.Context, values map[string]string) error {
	if !w.merges() {
		// The record and the lease are written side by side.
		w.annotating.Lock()
		defer w.annotating.Unlock()
	}
	unbounded := *w.model.Load()
	unbounded.slots = make(chan struct{}, 1)
	return w.annotate(ctx, unbounded.api(), names.ModelTag(w.UUID), values)
}

func (w Writer) annotate(ctx context.Context, client api.Client, tag string, values map[string]string) error {
	if w.merges() {
		return w.classify(client.Annotate(ctx, tag, values))
	}
	found, err := client.AnnotationsOf(ctx, tag)
	if err != nil || holds(found, values) {
		return w.classify(err)
	}
	return w.classify(client.Annotate(ctx, tag, overlaid(found, values)))
}

// SetLeases renews or erases leases.
func (w Writer) SetLeases(ctx context.Context, values map[string]string) error {
	return w.annotateModel(ctx, values)
}

// ClaimLease writes a run's new lease, and erases those that have lapsed.
func (w Writer) ClaimLease(ctx context.Context, own record.Lease, lapsed []record.Lease) (record.Claim, error) {
	erased := map[string]string{}
	for _, old := range lapsed {
		erased[old.Key()] = ""
	}
	if w.merges() {
		return record.ClaimMerged, w.annotateModel(ctx, overlaid(erased, own.Annotation()))
	}
	claim, err := w.claimWithTrial(ctx, own, erased)
	return claim, w.classify(err)
}

// claimWithTrial writes a trial lease, and then the real one without it. Only a
// controller that merges ends up with both.
func (w Writer) claimWithTrial(ctx context.Context, own record.Lease, erased map[string]string) (record.Claim, error) {
	client, tag := w.api(), names.ModelTag(w.UUID)
	own.Tentative = true
	trial := own
	trial.ID += "-trial"
	for _, lease := range []record.Lease{trial, own} {
		found, err := client.AnnotationsOf(ctx, tag)
		if err != nil {
			return 0, err
		}
		kept := overlaid(found, erased)
		if kept[trial.Key()] == "" && hasLease(kept) {
			return record.ClaimWithheld, nil
		}
		delete(kept, trial.Key())
		if err := client.Annotate(ctx, tag, overlaid(kept, lease.Annotation())); err != nil {
			return 0, err
		}
	}
	if found, err := client.AnnotationsOf(ctx, tag); err != nil || found[trial.Key()] == "" || found[own.Key()] == "" {
		return record.ClaimReplaced, err
	}
	err := client.Annotate(ctx, tag, map[string]string{trial.Key(): ""})
	// Until the trial is erased, it has to be among the leases that a next claim finds.
	w.seenToMerge.Store(err == nil)
	return record.ClaimMerged, err
}

func hasLease(annotations map[string]string) bool {
	for key, value := range annotations {
		if record.IsLease(key) && value != "" {
			return true
		}
	}
	return false
}

// overlaid keeps empty values, by which a controller that merges knows what to delete.
func overlaid(annotations, values map[string]string) map[string]string {
	all := make(map[string]string, len(annotations)+len(values))
	maps.Copy(all, annotations)
	maps.Copy(all, values)
	return all
}

// holds reports whether writing the values would change nothing.
func holds(annotations, values map[string]string) bool {
	for key, value := range values {
		if annotations[key] != value {
			return false
		}
	}
	return true
}
