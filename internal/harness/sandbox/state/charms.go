package state

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Charm is a charm that a model has been given. It never changes.
type Charm struct {
	*charm.Charm
	URL value.CharmURL
	// ID and Hash are Charmhub's. An origin gets them once the charm is downloaded.
	ID, Hash string
}

// The sources of a charm.
const (
	Charmhub = "charm-hub"
	Local    = "local"
)

// Origin says where a charm is from, and what it is to run on.
type Origin struct {
	Source       string
	Type         string // Either "charm" or "bundle", once Charmhub has said.
	ID, Hash     string
	Channel      value.Channel
	Revision     *int
	Architecture string
	Base         value.Base
}

// check refuses an origin that an application cannot have. The rule about
// the ID and the hash was read in Juju's source, and the others are assumed.
func (o Origin) check() error {
	switch {
	case o.Source != Charmhub && o.Source != Local:
		return BadRequest.Errorf("%q not a valid charm origin source", o.Source)
	case o.Source == Charmhub && o.Architecture == "":
		return BadRequest.Errorf("charm origin architecture required")
	case o.Base.IsZero():
		return BadRequest.Errorf("charm origin base required")
	case (o.ID == "") != (o.Hash == ""):
		return BadRequest.Errorf("programming error, neither CharmOrigin ID nor Hash can be set before a charm is downloaded")
	}
	return nil
}

// Charm finds a charm by the URL under which it was added, and by no other
// spelling. Read in Juju's source.
func (s *State) Charm(url string) (*Charm, error) {
	if ch := s.charms[url]; ch != nil {
		return ch, nil
	}
	return nil, NotFound.Errorf("charm %q not found", url)
}

// Accept returns what the model would keep of a charm. Juju 4 wants a manifest. Seen on
// Juju. Every base in that must be Ubuntu, and it keeps nothing that was only for pod-spec
// charms or LXD profiles. Read in Juju's reference and its source.
func (id Identity) Accept(ch *charm.Charm) (*charm.Charm, error) {
	switch {
	case !id.Rules.UbuntuManifests:
		return ch, nil
	case ch.Manifest == nil:
		return nil, errors.New("charm manifest not found")
	case len(ch.Manifest.Bases) == 0:
		return nil, errors.New("charm manifest not valid")
	}
	for _, p := range ch.Manifest.Bases {
		if p.Base.OS != value.DefaultBase().OS {
			return nil, fmt.Errorf("base %q: charm base name not supported", p.Base)
		}
	}
	kept, meta := *ch, *ch.Meta
	kept.Meta, kept.LXDProfile, meta.Series, meta.Deployment = &meta, nil, nil, nil
	return &kept, nil
}

// AddCharm records a charm from Charmhub, and reports whether it is new.
func (s *State) AddCharm(ch *Charm) bool {
	url := ch.URL.String()
	if s.charms[url] != nil {
		return false
	}
	s.charms[url] = ch
	return true
}

// AddLocalCharm records an upload under a new revision, no lower than the one
// in url, even if the model has the same files. Seen on Juju. Juju 4 takes only the
// name from url, and adds an architecture. Read in its reference.
func (s *State) AddLocalCharm(url value.CharmURL, ch *charm.Charm) value.CharmURL {
	if s.Rules.LocalArchitecture {
		url = value.CharmURL{Schema: url.Schema, Architecture: value.DefaultArchitecture, Name: url.Name}
	}
	least := url.Revision
	url.Revision = -1
	sequence := "charmrev-" + url.String()
	s.sequences[sequence] = max(s.sequences[sequence], least)
	url.Revision = s.next(sequence)
	s.charms[url.String()] = &Charm{Charm: ch, URL: url}
	return url
}

// dropUnusedCharm forgets, on Juju 4, the charm of an application that has gone, unless
// something else uses it. Read in Juju's source.
func (s *State) dropUnusedCharm(ch *Charm) {
	if !s.Rules.UnusedCharmsGo {
		return
	}
	for _, app := range s.Applications {
		if app.Charm == ch || slices.ContainsFunc(app.Units, func(u *Unit) bool { return u.Charm == ch }) {
			return
		}
	}
	delete(s.charms, ch.URL.String())
}

// formatV2 reports whether a charm has containers or a manifest's bases, and names
// no series. Read in Juju's source.
func (c *Charm) formatV2() bool {
	return len(c.Meta.Series) == 0 && len(valueOf(c.Manifest).Bases)+len(c.Meta.Containers) > 0
}

func (c *Charm) sidecar() bool { return c.formatV2() && len(c.Meta.Containers) > 0 }

func (c *Charm) supports(base value.Base) bool {
	return len(c.Bases()) == 0 || slices.ContainsFunc(c.Bases(), base.Compatible)
}

func (c *Charm) supportsOS(os string) bool {
	return len(c.Bases()) == 0 || slices.ContainsFunc(c.Bases(), func(b value.Base) bool { return b.OS == os })
}

// Provides returns the endpoints that a charm provides. Only Juju 4 counts juju-info among
// them. Seen on Juju. An endpoint of that name hides it. Read in Juju's reference.
func (id Identity) Provides(ch *Charm) map[string]charm.Relation {
	info := charm.JujuInfo()
	if _, hidden := ch.Meta.Relation(info.Name); hidden || !id.Rules.JujuInfoDeclared {
		return ch.Meta.Provides
	}
	provides := map[string]charm.Relation{info.Name: info}
	maps.Copy(provides, ch.Meta.Provides)
	return provides
}

// bindable lists the endpoints that have a space. An implicit juju-info has none. Seen on Juju.
func (id Identity) bindable(ch *Charm) []string {
	return slices.Concat(ch.Meta.ExtraBindings, sortedKeys(id.Provides(ch)), sortedKeys(ch.Meta.Requires), sortedKeys(ch.Meta.Peers))
}
