package charms

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/juju/charm/v12"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// decide picks the charm, and for a live application whether to move to it.
func (c *chooser) decide(ctx context.Context) (*Choice, error) {
	if c.app.Charm.Path != "" {
		return c.decideLocal(ctx)
	}
	q := Query{Name: c.app.Charm.Name, Channel: c.app.Channel.Value, Revision: AnyRevision, Arch: c.platform.Arch}
	if c.app.Revision.Stated && c.app.Revision.Value >= 0 {
		q.Revision = c.app.Revision.Value
	}
	if c.live != nil && !c.live.Charm.Local && c.live.Charm.Name == q.Name {
		return c.decideUpgrade(ctx, q)
	}
	if err := c.allowSwitch(q.Name); err != nil {
		return nil, err
	}
	q.Channel = q.Channel.Normalize()
	ch, err := c.findRelease(ctx, q)
	return &Choice{Charm: ch, Refresh: c.live != nil}, err
}

func (c *chooser) allowSwitch(to string) error {
	if c.live == nil || c.Consent.Force {
		return nil
	}
	return &refusal{fmt.Sprintf("it runs %s, and the bundle names another charm, %s", c.live.Charm.URL, to), "--force switches it"}
}

// keep is the choice that leaves a live application's charm alone.
func (c *chooser) keep() *Choice {
	ref := c.live.Charm
	ref.Arch = c.platform.Arch
	return &Choice{Charm: Charm{CharmRef: ref, Base: c.live.Base}}
}

// decideUpgrade compares a live store charm with what the bundle asks of it.
func (c *chooser) decideUpgrade(ctx context.Context, q Query) (*Choice, error) {
	live, pinned := c.live.Charm, q.Revision != AnyRevision
	stays := !c.app.Channel.Stated || meansChannel(q.Channel, live.Channel)
	if stays {
		q.Channel = live.Channel
	}
	if stays && q.Revision == live.Revision {
		return c.keep(), nil
	}
	ch, err := c.findRelease(ctx, q)
	if err != nil && stays && !pinned && !c.Consent.Refresh && !fatal(ctx, err) {
		// Nothing would have changed, so the store's trouble need not stop the run.
		c.problems.Warnf(c.app.Charm.At, "%s: cannot look for a newer revision: %v", c.app.Name, err)
		return c.keep(), nil
	}
	if err != nil {
		return nil, err
	}
	stays = stays || meansChannel(ch.Channel, live.Channel)
	if stays && !pinned {
		return c.followChannel(ch), nil
	}
	switch lower := ch.Revision != AnyRevision && ch.Revision < live.Revision; {
	case lower && !c.Consent.AllowDowngrade:
		return nil, &refusal{
			fmt.Sprintf("it runs revision %d, and the bundle would take it back to %d in %s", live.Revision, ch.Revision, ch.Channel),
			"--allow-downgrade permits that",
		}
	case !lower && !stays && !c.Consent.Refresh && !c.Consent.Force:
		return nil, &refusal{fmt.Sprintf("it follows %s, and the bundle says %s", live.Channel, ch.Channel), "--refresh changes its channel"}
	}
	return &Choice{Charm: ch, Refresh: true}, nil
}

// followChannel moves to the head of the same channel only when asked, and never back.
func (c *chooser) followChannel(head Charm) *Choice {
	if head.Revision > c.live.Charm.Revision && c.Consent.Refresh {
		return &Choice{Charm: head, Refresh: true}
	}
	choice := c.keep()
	if head.Revision != AnyRevision && head.Revision != choice.Revision {
		choice.Passed = &head.CharmRef
	}
	return choice
}

// meansChannel reports whether a stated channel describes the live one. One
// with no track says nothing of the track.
func meansChannel(stated, live charm.Channel) bool {
	sameTrack := stated.Track == "" || stated.Track == cmp.Or(live.Track, "latest")
	return sameTrack && stated.Risk == live.Risk && stated.Branch == live.Branch
}

func (c *chooser) decideLocal(ctx context.Context) (*Choice, error) {
	files, err := c.cache.local(ctx, c.app.Charm.Path)
	if err != nil {
		return nil, err
	}
	name := files.Charm.Meta().Name
	if c.live != nil && c.live.Charm.Local && c.live.Charm.Name == name {
		digest, known := c.Model.Record.Digests[c.live.Charm.URL]
		if digest == files.Digest || (!known && !c.Consent.Refresh) {
			choice := c.keep()
			if choice.Unverified = !known && !c.Model.Saved; known {
				choice.Metadata = files.metadata
			}
			return choice, nil
		}
	} else if err := c.allowSwitch("the local charm " + name); err != nil {
		return nil, err
	}
	on, err := c.pickBase(name, files.metadata.Bases)
	if err := errors.Join(err, files.checkArch(c.platform.Arch, on)); err != nil && !c.Consent.Force {
		return nil, err
	}
	ref := model.CharmRef{URL: c.uploaded(files.Digest), Name: name, Local: true, Revision: AnyRevision, Arch: c.platform.Arch}
	return &Choice{Charm: Charm{CharmRef: ref, Base: on, Metadata: files.metadata, Files: files}, Refresh: c.live != nil}, nil
}

// uploaded returns the URL under which the model has these very files. Only a
// charm in use is sure to be there still.
func (c *chooser) uploaded(digest string) string {
	var url string
	for _, app := range c.Model.Applications {
		if !app.Dying && c.Model.Record.Digests[app.Charm.URL] == digest {
			url = max(url, app.Charm.URL)
		}
	}
	return url
}
