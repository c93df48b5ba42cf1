// Package standin makes up charms that fit a bundle: they have the options,
// endpoints, storage and resources that it uses, and no code.
package standin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A draft is a charm that the bundle uses, while its shape is worked out.
type draft struct {
	name string
	// uses is everything that the bundle says of the charm's applications.
	uses []application
	// real is the charm's metadata if it exists already. Then it is not made up,
	// and the others are made to fit it.
	real        *charm.Meta
	local       bool
	remote      bool // It is a saas.
	subordinate bool
	endpoints   map[string]*endpoint
}

// Charms returns stand-ins for the bundle's Charmhub charms, in the order in
// which to publish them. It makes none where existing returns metadata. Each is
// built for amd64, for the architectures that the bundle names, and for those given.
func (b *Bundle) Charms(existing func(name string) *charm.Meta, architectures ...string) ([]charmhub.Charm, error) {
	architectures = slices.Concat([]string{value.DefaultArchitecture}, b.architectures(), architectures)
	drafts, byApplication := b.draft(existing)
	wire(byApplication, b.relations)
	var charms []charmhub.Charm
	for _, d := range drafts {
		if d.local || d.real != nil || !value.IsName(d.name) {
			continue
		}
		ch, err := d.render(b.kubernetes)
		if err != nil {
			return nil, fmt.Errorf("cannot make up charm %s: %w", d.name, err)
		}
		ch.Bases, ch.Architectures, ch.StandIn = b.bases(), d.architectures(architectures), true
		for _, ch.Release = range d.releases() {
			charms = append(charms, ch)
		}
	}
	return charms, nil
}

func (b *Bundle) draft(existing func(string) *charm.Meta) (drafts []*draft, byApplication map[string]*draft) {
	byApplication = map[string]*draft{}
	byName := map[string]*draft{}
	for _, name := range slices.Sorted(maps.Keys(b.mentions)) {
		// An overlay that swaps the charm keeps the options, so each charm must
		// take everything said of the application. Relations go to the last.
		for _, app := range b.mentions[name] {
			d := byName[app.charmName()]
			if d == nil {
				d = newDraft(app, existing)
				byName[d.name], drafts = d, append(drafts, d)
			}
			if byApplication[name] != d {
				d.uses = append(d.uses, b.mentions[name]...)
			}
			byApplication[name] = d
		}
	}
	for _, d := range drafts {
		d.subordinate = !b.kubernetes && !slices.ContainsFunc(d.uses, application.principal)
		if d.real != nil {
			d.subordinate = d.real.Subordinate
		}
	}
	for name := range b.saas {
		byApplication[name] = &draft{remote: true, endpoints: map[string]*endpoint{}}
	}
	return drafts, byApplication
}

func newDraft(app application, existing func(string) *charm.Meta) *draft {
	d := &draft{name: app.charmName(), endpoints: map[string]*endpoint{}}
	if _, d.local = app.localPath(); !d.local {
		d.real = existing(d.name)
	} else if ch, err := charm.ReadPath(d.name); err == nil {
		// A local charm that cannot be read is for the deployment to report.
		d.real = ch.Meta
	}
	return d
}

// releases puts each pinned revision in its channel, lowest first, and one
// revision in all the other channels.
func (d *draft) releases() []charmhub.Release {
	var releases []charmhub.Release
	floating := []string{"stable"}
	for _, use := range d.uses {
		channel := cmp.Or(use.Channel, "stable")
		if _, err := value.ParseChannel(channel); err != nil {
			continue
		}
		if use.Revision != nil && *use.Revision >= 0 {
			releases = append(releases, charmhub.Release{Channels: []string{channel}, Revision: use.Revision})
		} else {
			floating = append(floating, channel)
		}
	}
	slices.SortStableFunc(releases, func(a, b charmhub.Release) int { return *a.Revision - *b.Revision })
	return append(releases, charmhub.Release{Channels: distinct(floating)})
}

// architectures puts those wanted in order. The first has the revisions that are
// pinned, so it is the one that a pinning application asks for.
func (d *draft) architectures(wanted []string) []string {
	first := value.DefaultArchitecture
	for _, use := range d.uses {
		cons, err := value.ParseConstraints(use.Constraints)
		if err == nil && cons.Architecture() != "" && use.Revision != nil {
			first = cons.Architecture()
		}
	}
	all := []string{first}
	for _, other := range value.Architectures() {
		if other != first && slices.Contains(wanted, other) {
			all = append(all, other)
		}
	}
	return all
}

// bases lists the recent Ubuntu releases, then any other that the bundle names.
func (b *Bundle) bases() []value.Base {
	var bases []value.Base
	for _, name := range slices.Concat([]string{"noble", "jammy", "focal"}, distinct(slices.Clone(b.platforms))) {
		base, err := value.ParseBase(name)
		if err != nil {
			base, err = value.SeriesBase(name)
		}
		if err == nil && name != "kubernetes" && !slices.ContainsFunc(bases, base.Compatible) {
			bases = append(bases, base)
		}
	}
	return bases
}
