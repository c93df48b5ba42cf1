// Package standin makes up charms that fit a bundle: they have the options,
// endpoints, storage and resources that it uses, and no code.
package standin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/arch"
	corebase "github.com/juju/juju/core/base"

	"github.com/juju-bundler/juju-bundler/internal/sandbox/charmhub"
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
// which to publish them. It makes none where existing returns metadata.
func (b *Bundle) Charms(existing func(name string) *charm.Meta) ([]charmhub.Charm, error) {
	drafts, byApplication := b.draft(existing)
	wire(byApplication, b.relations)
	var charms []charmhub.Charm
	for _, d := range drafts {
		if d.local || d.real != nil || !charm.IsValidName(d.name) {
			continue
		}
		ch, err := d.render(b.kubernetes)
		if err != nil {
			return nil, fmt.Errorf("cannot make up charm %s: %w", d.name, err)
		}
		ch.Bases, ch.Architectures, ch.StandIn = b.bases(), arch.AllSupportedArches, true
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
	} else if ch, err := charm.ReadCharm(d.name); err == nil {
		// A local charm that cannot be read is for the deployment to report.
		d.real = ch.Meta()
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
		if _, err := charm.ParseChannel(channel); err != nil {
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

// bases lists the recent Ubuntu releases, then any other that the bundle names.
func (b *Bundle) bases() []corebase.Base {
	var bases []corebase.Base
	for _, name := range slices.Concat([]string{"noble", "jammy", "focal"}, distinct(slices.Clone(b.platforms))) {
		base, err := corebase.ParseBaseFromString(name)
		if err != nil {
			base, err = corebase.GetBaseFromSeries(name)
		}
		if err == nil && name != "kubernetes" && !slices.ContainsFunc(bases, base.IsCompatible) {
			bases = append(bases, base)
		}
	}
	return bases
}
