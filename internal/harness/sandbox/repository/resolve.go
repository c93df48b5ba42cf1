package repository

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Resolved is the revision that a name and an origin mean.
type Resolved struct {
	URL    value.CharmURL
	Origin state.Origin
	// Bases holds those that could be asked for. If the origin had a base and no
	// revision, that base is the only one.
	Bases []value.Base

	entity transport.RefreshEntity
}

// Resolve finds a charm or a bundle. With a revision, it checks neither the
// channel, the base nor the architecture.
func (hub Charmhub) Resolve(name string, origin state.Origin) (Resolved, error) {
	if origin.Architecture == "" {
		return Resolved{}, state.BadRequest.Errorf("origin.Platform requires an Architecture")
	}
	resp, err := hub.refresh(name, origin)
	if err != nil {
		return Resolved{}, fmt.Errorf("resolving with preferred channel: %w", err)
	}
	bases := []value.Base{origin.Base}
	switch {
	case resp.Error != nil:
		if bases, err = otherBases(resp.Error, origin); err != nil {
			return Resolved{}, err
		}
		origin.Base = bases[0]
		if resp, err = hub.refresh(name, origin); err != nil {
			return Resolved{}, fmt.Errorf("retrying: %w", err)
		}
		if resp.Error != nil {
			return Resolved{}, fmt.Errorf("resolving retry error: %s", resp.Error.Message)
		}
	case origin.Revision != nil && resp.Entity.Type == transport.BundleType:
		bases, resp.EffectiveChannel = nil, value.Stable
	case origin.Revision != nil:
		bases, resp.EffectiveChannel = basesOf(resp.Entity.Bases), origin.Channel.String()
	}
	if origin.Channel, err = value.ParseChannel(resp.EffectiveChannel); err != nil {
		return Resolved{}, fmt.Errorf("invalid channel for %q: %w", name, err)
	}
	origin.Type, origin.Revision = string(resp.Entity.Type), &resp.Entity.Revision
	return Resolved{
		URL:    value.CharmURL{Schema: value.CharmhubSchema, Architecture: origin.Architecture, Name: name, Revision: resp.Entity.Revision},
		Origin: origin,
		Bases:  slices.DeleteFunc(bases, value.Base.IsZero),
		entity: resp.Entity,
	}, nil
}

// CheckArchitecture refuses a charm that was not built for the architecture of the origin.
func (r Resolved) CheckArchitecture() error {
	var available []string
	for _, p := range r.entity.Bases {
		available = append(available, p.Architecture)
	}
	wanted := r.Origin.Architecture
	if len(available) == 0 || slices.Contains(available, "all") || slices.Contains(available, wanted) {
		return nil
	}
	slices.Sort(available)
	return fmt.Errorf("requested architecture %q not found in available architectures %v", wanted, slices.Compact(available))
}

// otherBases returns the bases that a refusal suggests trying, or why there are none.
func otherBases(refusal *transport.APIError, origin state.Origin) ([]value.Base, error) {
	switch refusal.Code {
	case transport.ErrorCodeInvalidCharmBase:
		bases := basesOf(slices.DeleteFunc(refusal.Extra.DefaultBases, func(b transport.Base) bool { return b.Architecture != origin.Architecture }))
		if len(bases) == 0 {
			return nil, state.NotFound.Errorf("selecting next bases: bases matching architecture %q not found", origin.Architecture)
		}
		return bases, nil
	case transport.ErrorCodeRevisionNotFound:
		return nil, fmt.Errorf("selecting releases: %w", noRelease(refusal.Extra.Releases, origin))
	}
	return nil, fmt.Errorf("resolving error: %s", refusal.Message)
}

// noRelease lists the releases that there are. Seen on Juju.
func noRelease(releases []transport.Release, origin state.Origin) error {
	if len(releases) == 0 {
		return errors.New("no releases available")
	}
	platform := origin.Architecture
	if !origin.Base.IsZero() {
		platform += "/" + origin.Base.OS + "/" + origin.Base.Track
	}
	available := map[string][]string{}
	for _, r := range releases {
		if r.Base.Architecture == origin.Architecture || r.Base.Architecture == "all" {
			available[r.Channel] = append(available[r.Channel], r.Base.Name+"@"+r.Base.Channel)
		}
	}
	var message strings.Builder
	fmt.Fprintf(&message, "charm or bundle not found for channel %q, base %q", origin.Channel, platform)
	if len(available) > 0 {
		message.WriteString("\navailable releases are:")
	}
	for _, channel := range slices.Sorted(maps.Keys(available)) {
		fmt.Fprintf(&message, "\n  channel %q: available bases are: %s", channel, strings.Join(available[channel], ", "))
	}
	return errors.New(message.String())
}

// basesOf skips what is no base, such as the "all" of a bundle.
func basesOf(platforms []transport.Base) []value.Base {
	var bases []value.Base
	for _, p := range platforms {
		if base, err := value.NewBase(p.Name, p.Channel); err == nil && !slices.Contains(bases, base) {
			bases = append(bases, base)
		}
	}
	return bases
}

// Charm returns what a controller keeps of a charm before it has the archive. So
// there is no LXD profile, and the manifest has an entry for each architecture.
func (r Resolved) Charm() (*state.Charm, error) {
	if r.entity.MetadataYAML == "" {
		return nil, fmt.Errorf("charmhub refresh response for %q does not include the contents of metadata.yaml", r.URL.Name)
	}
	ch := &charm.Charm{Manifest: &charm.Manifest{}, Revision: r.URL.Revision}
	var err error
	if ch.Meta, err = charm.ParseMeta(r.entity.MetadataYAML); err != nil {
		return nil, fmt.Errorf("parsing metadata.yaml for %q: %w", r.URL.Name, err)
	}
	if text := strings.TrimSpace(r.entity.ConfigYAML); text != "" && text != "{}" {
		if ch.Config, err = charm.ParseConfig(r.entity.ConfigYAML); err != nil {
			return nil, fmt.Errorf("parsing config.yaml for %q: %w", r.URL.Name, err)
		}
	}
	if ch.Actions, err = charm.ParseActions(r.entity.ActionsYAML); err != nil {
		return nil, fmt.Errorf("parsing actions.yaml for %q: %w", r.URL.Name, err)
	}
	for _, p := range r.entity.Bases {
		base, err := value.NewBase(p.Name, p.Channel)
		if err != nil {
			return nil, fmt.Errorf("parsing base channel for %q: %w", r.URL.Name, err)
		}
		ch.Manifest.Bases = append(ch.Manifest.Bases, charm.Platform{Base: base, Architectures: []string{p.Architecture}})
	}
	return &state.Charm{Charm: ch, URL: r.URL, ID: r.entity.ID, Hash: r.entity.Download.HashSHA256}, nil
}
