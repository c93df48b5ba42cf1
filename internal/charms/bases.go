package charms

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// findRelease resolves a store charm for the application's base. A channel
// holds a revision for each base, so the base is settled before the revision.
func (c *chooser) findRelease(ctx context.Context, q Query) (Charm, error) {
	q.Base = cmp.Or(c.platform.Base, c.platform.Preferred, c.Model.DefaultBase)
	release, err := c.cache.resolve(ctx, q)
	if errors.Is(err, ErrUnchecked) {
		ref := model.CharmRef{Name: q.Name, Revision: q.Revision, Channel: q.Channel, Arch: q.Arch}
		return Charm{CharmRef: ref, Base: q.Base}, nil
	}
	if err != nil && !q.Base.Empty() && !fatal(ctx, err) && !unanswered(err) {
		// Perhaps it is only the base that the channel lacks.
		q.Base = base.Base{}
		if other, otherErr := c.cache.resolve(ctx, q); otherErr == nil && !supports(other.Bases, c.platform.Base) {
			release, err = other, nil
		}
	}
	if err != nil {
		return Charm{}, err
	}
	on, err := c.pickBase(q.Name, release.Bases)
	if err != nil && !c.Consent.Force {
		return Charm{}, err
	}
	if err == nil && q.Revision == AnyRevision && !on.IsCompatible(release.Base) {
		q.Base = on
		if release, err = c.cache.resolve(ctx, q); err != nil {
			return Charm{}, err
		}
	}
	return Charm{CharmRef: release.Ref, Base: on}, nil
}

// pickBase takes the base that is required, else the first that the charm has
// of: its machines', the model's default, Juju's default, its own first. With
// an error it still returns the base that --force would use.
func (c *chooser) pickBase(name string, supported []base.Base) (base.Base, error) {
	if required := c.platform.Base; !required.Empty() {
		if len(supported) == 0 || supports(supported, required) {
			return required, nil
		}
		return required, &refusal{diag.CharmLacksBase{Application: c.app.Name, Charm: name, Base: required, Supported: supported, IsCopy: c.original().Name != ""}}
	}
	for _, b := range []base.Base{c.platform.Preferred, c.Model.DefaultBase, base.Default()} {
		if !b.Empty() && (len(supported) == 0 || supports(supported, b)) {
			return b, nil
		}
	}
	return supported[0], nil
}

// retiredBases warns, once for each, of the retired releases that new applications
// would run on. Only Juju's client refuses them: the controller takes any.
func (r *resolver) retiredBases() diag.List {
	var problems diag.List
	seen := map[base.Base]bool{}
	for _, c := range natural.All(r.choosers) {
		if c.choice == nil || c.live != nil || seen[c.choice.Base] {
			continue
		}
		on := c.choice.Base
		seen[on] = true
		if on.IsRetired() {
			problems.Warn(c.app.Charm.At, diag.RetiredBase{Base: on, Oldest: base.OldestUbuntu})
		}
	}
	return problems
}

func supports(supported []base.Base, b base.Base) bool {
	return slices.ContainsFunc(supported, b.IsCompatible)
}

// SharesBase reports whether two charms may run on one machine, as far as is known.
func (m *Metadata) SharesBase(other *Metadata) bool {
	return len(m.Bases) == 0 || len(other.Bases) == 0 ||
		slices.ContainsFunc(m.Bases, func(b base.Base) bool { return supports(other.Bases, b) })
}
