package charms

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Pin is what a channel held for an application at some earlier time. Wherever
// the application would take that channel's head, it takes the pin instead. A
// revision that the bundle states beats it.
type Pin struct {
	// Channel is spelt as the store resolved it, such as "14/stable".
	Channel string
	// Revision is AnyRevision if only resources are pinned.
	Revision  int
	Resources map[string]int
}

// pinIn returns the application's pin, if the channel describes the pin's.
func (c *chooser) pinIn(channel charm.Channel) (Pin, charm.Channel, bool) {
	pin := c.Pins[c.app.Name]
	pinned, err := charm.ParseChannelNormalize(pin.Channel)
	if err != nil || !channel.Means(pinned) {
		return Pin{Revision: AnyRevision}, charm.Channel{}, false
	}
	return pin, pinned, true
}

// findCharm resolves the stated revision, else the pinned one, else the channel's head.
func (c *chooser) findCharm(ctx context.Context, q Query) (Charm, error) {
	if q.Revision != AnyRevision {
		return c.findRevision(ctx, q)
	}
	head, err := c.findRelease(ctx, q)
	pin, channel, found := c.pinIn(q.Channel)
	if !found && err == nil {
		// An empty channel follows a safer one, and a pin then names that one.
		pin, channel, _ = c.pinIn(head.Channel)
	}
	atPin := err == nil && head.Revision == pin.Revision && channel.Means(head.Channel)
	if pin.Revision == AnyRevision || atPin || fatal(ctx, err) {
		return head, err
	}
	q.Channel, q.Revision = channel, pin.Revision
	return c.findRelease(ctx, q)
}

// findRevision resolves a revision, and the track that a risk alone means. Asked
// about a revision, the controller calls that track "latest" whatever the charm's
// default is, so the channel is also asked about without the revision.
func (c *chooser) findRevision(ctx context.Context, q Query) (Charm, error) {
	if q.Channel.Track != "" {
		return c.findRelease(ctx, q)
	}
	anyHead := Query{Name: q.Name, Channel: q.Channel, Revision: AnyRevision, Arch: q.Arch}
	c.ahead.Go(func() { _, _ = c.cache.resolve(ctx, anyHead) })
	ch, err := c.findRelease(ctx, q)
	if err != nil {
		return Charm{}, err
	}
	head, err := c.cache.resolve(ctx, anyHead)
	switch {
	case err == nil:
		ch.Channel.Track = head.Ref.Channel.Track
	case fatal(ctx, err) || unanswered(err):
		return Charm{}, err
	}
	// A revision can be deployed even if its channel holds nothing any more.
	return ch, nil
}

// headOf asks for whatever the channel of a charm holds for its platform.
func headOf(ch Charm) Query {
	return Query{Name: ch.Name, Channel: ch.Channel, Revision: AnyRevision, Base: ch.Base, Arch: ch.Arch}
}

// listAhead starts to read the resources of a charm's channel. The cache keeps
// the answer, or the error, for whoever turns out to need it.
func (c *chooser) listAhead(ctx context.Context, ch Charm) {
	c.ahead.Go(func() { _, _ = c.cache.resources(ctx, headOf(ch)) })
}

// likelyHasResources says whether listing them early is worth the risk of being for
// nothing. Each listing costs the controller two requests to Charmhub.
func (c *chooser) likelyHasResources() bool {
	return c.Model.Kubernetes || len(c.app.Resources) > 0 || (c.live != nil && len(c.liveStoreResources()) > 0)
}

// followsStore reports whether a resource is left to the channel: the bundle does
// not state it, and nobody has uploaded it.
func (c *chooser) followsStore(name string) bool {
	stated, isStated := c.app.Resources[name]
	if isStated && (stated.Source != "" || stated.Revision >= 0) {
		return false
	}
	return c.live == nil || c.live.Settings == nil || !c.live.Settings.Resources[name].Uploaded
}

// liveStoreResources names the live application's resources that follow its channel.
func (c *chooser) liveStoreResources() []string {
	if c.live.Settings == nil {
		return nil
	}
	return filter.Keep(natural.Keys(c.live.Settings.Resources), c.followsStore)
}

// channelResources returns the pinned revision of each named resource, or else the
// one in the charm's channel. It leaves out those that have neither.
func (c *chooser) channelResources(ctx context.Context, ch Charm, names []string) (map[string]int, error) {
	pin, _, _ := c.pinIn(ch.Channel)
	revisions := map[string]int{}
	for _, name := range names {
		if revision, pinned := pin.Resources[name]; pinned {
			revisions[name] = revision
			continue
		}
		listings, err := c.listResources(ctx, ch)
		if err != nil {
			return nil, err
		}
		if listing, found := listings[name]; found {
			revisions[name] = listing.Revision
		}
	}
	return revisions, nil
}

func (c *chooser) listResources(ctx context.Context, ch Charm) (map[string]Listing, error) {
	listings, err := c.cache.resources(ctx, headOf(ch))
	if err != nil {
		return nil, fmt.Errorf("cannot list the resources of %s in %s: %w", ch.Name, ch.Channel, err)
	}
	return listings, nil
}

// declaredResources returns nil if not even the channel can be read.
func (c *chooser) declaredResources(ctx context.Context, ch Charm) (map[string]charm.ResourceMeta, error) {
	if ch.Metadata != nil {
		return ch.Meta.Resources, nil
	}
	listings, err := c.listResources(ctx, ch)
	if errors.Is(err, ErrUnchecked) {
		return nil, nil
	}
	// The revision to be deployed may have a resource that the channel's head lacks.
	declared, likeliest := map[string]charm.ResourceMeta{}, charm.TypeFile
	if c.Model.Kubernetes {
		likeliest = charm.TypeContainerImage
	}
	for name := range c.app.Resources {
		declared[name] = charm.ResourceMeta{Name: name, Type: likeliest}
	}
	for name, listing := range listings {
		declared[name] = listing.Meta
	}
	return declared, err
}

// resourcesForNewCharm returns the revisions that come with a deploy or a refresh.
func (c *chooser) resourcesForNewCharm(ctx context.Context, choice *Choice) (map[string]int, error) {
	if choice.Local {
		return nil, nil
	}
	return c.channelResources(ctx, choice.Charm, filter.Keep(natural.Keys(choice.DeclaredResources), c.followsStore))
}

// followResources treats the resources of an application that runs its channel's
// head as revisions are treated: it takes newer ones only when asked, and never goes back.
func (c *chooser) followResources(ctx context.Context, choice *Choice) error {
	released, err := c.channelResources(ctx, choice.Charm, c.liveStoreResources())
	if err != nil {
		return err
	}
	choice.StoreResources, choice.PassedResources = map[string]int{}, map[string]int{}
	for name, revision := range released {
		switch live := c.live.Settings.Resources[name].Revision; {
		case revision > live && c.Consent.Refresh:
			choice.StoreResources[name] = revision
		case revision != live:
			choice.PassedResources[name] = revision
		}
	}
	return nil
}
