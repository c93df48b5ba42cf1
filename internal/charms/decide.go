package charms

import (
	"context"
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// decide picks the charm, and for a live application whether to move to it.
func (c *chooser) decide(ctx context.Context) (*Choice, error) {
	if c.app.Charm.Uploaded != "" {
		return c.decideUploaded()
	}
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
	ch, err := c.findCharm(ctx, q)
	if err != nil {
		return nil, err
	}
	return &Choice{Charm: ch, Refresh: c.live != nil}, c.allowMove(ch.Name, ch.Revision)
}

func (c *chooser) allowSwitch(to string) error {
	if c.live == nil || c.Consent.Force || (c.MaySwitch != nil && c.MaySwitch(c.app.Name)) {
		return nil
	}
	return &refusal{diag.CharmSwitchRefused{Application: c.app.Name, URL: c.live.Charm.URL, Charm: to, Local: c.app.Charm.Path != ""}}
}

// keep is the choice that leaves a live application's charm alone.
func (c *chooser) keep() *Choice {
	ref := c.live.Charm
	ref.Arch = c.platform.Arch
	return &Choice{Charm: Charm{CharmRef: ref, Base: c.live.Base}}
}

// decideUpgrade compares a live store charm with what the bundle asks of it.
func (c *chooser) decideUpgrade(ctx context.Context, q Query) (*Choice, error) {
	live, stated := c.live.Charm, q.Revision != AnyRevision
	stays := !c.app.Channel.Stated || q.Channel.Means(live.Channel)
	if stays {
		q.Channel = live.Channel
	}
	if stays && q.Revision == live.Revision {
		return c.keep(), nil
	}
	if stays && !stated {
		return c.lookForNewer(ctx, q)
	}
	ch, err := c.findCharm(ctx, q)
	if err != nil {
		return nil, err
	}
	stays = stays || ch.Channel.Means(live.Channel)
	if stays && !stated {
		return c.followChannel(ctx, ch)
	}
	switch lower := ch.Revision != AnyRevision && ch.Revision < live.Revision; {
	case lower && !c.Consent.AllowDowngrade:
		return nil, &refusal{diag.CharmDowngradeRefused{Application: c.app.Name, From: live.Revision, To: ch.Revision, Channel: ch.Channel}}
	case !lower && !stays && !c.Consent.ChangeChannel && !c.Consent.Refresh && !c.Consent.Force:
		return nil, &refusal{diag.ChannelChangeRefused{Application: c.app.Name, From: live.Channel, To: ch.Channel}}
	}
	return &Choice{Charm: ch, Refresh: true}, nil
}

// lookForNewer compares a live application with the head of its own channel.
func (c *chooser) lookForNewer(ctx context.Context, q Query) (choice *Choice, err error) {
	if len(c.liveStoreResources()) > 0 {
		c.listAhead(ctx, c.keep().Charm)
	}
	head, err := c.findCharm(ctx, q)
	if err == nil {
		choice, err = c.followChannel(ctx, head)
	}
	if err == nil || c.Consent.Refresh || fatal(ctx, err) {
		return choice, err
	}
	// Nothing would have changed, so the store's trouble need not stop the run.
	if unanswered(err) {
		c.outage = err
	} else {
		c.problems.Warn(c.app.Charm.At, c.whyNotCompared(err)).Unchecked = diag.Revisions
	}
	return c.keep(), nil
}

// whyNotCompared returns the reason for an error in looking for a newer revision.
func (c *chooser) whyNotCompared(err error) diag.Reason {
	if refused, ok := errors.AsType[*refusal](err); ok {
		if head, ok := refused.reason.(diag.CharmLacksBase); ok {
			return diag.ChannelHeadLacksBase{Head: head}
		}
	}
	return diag.RevisionCheckFailed{Application: c.app.Name, Cause: err.Error()}
}

// followChannel moves to the head of the same channel only when asked, and never back.
func (c *chooser) followChannel(ctx context.Context, head Charm) (*Choice, error) {
	choice := c.keep()
	switch {
	case head.Revision == AnyRevision:
	case head.Revision == choice.Revision:
		return choice, c.followResources(ctx, choice)
	case head.Revision > choice.Revision && c.Consent.Refresh:
		return &Choice{Charm: head, Refresh: true}, nil
	default:
		choice.Passed = &head.CharmRef
	}
	return choice, nil
}

// decideUploaded takes the URL that an export gives for a local charm. It has no
// files to upload, so it can only describe the charm that the application runs.
func (c *chooser) decideUploaded() (*Choice, error) {
	url, err := charm.ParseURL(c.app.Charm.Uploaded)
	if err != nil {
		return nil, err
	}
	if c.live != nil && c.live.Charm.Local && c.live.Charm.Name == url.Name && c.live.Charm.Revision == url.Revision {
		return c.keep(), nil
	}
	reason := diag.UploadedCharmNotRunning{Application: c.app.Name, URL: c.app.Charm.Uploaded, Charm: url.Name}
	if c.live != nil {
		reason.Running = c.live.Charm.URL
	}
	return nil, &refusal{reason}
}

func (c *chooser) decideLocal(ctx context.Context) (*Choice, error) {
	files, err := c.cache.local(ctx, c.app.Charm.Path)
	if err != nil {
		return nil, err
	}
	name, original := files.Charm.Meta.Name, c.original()
	if err := c.checkPin(original); err != nil {
		return nil, err
	}
	if c.live != nil && c.live.Charm.Local && c.live.Charm.Name == name {
		found := files.compare(c.Model.Record.Digests[c.live.Charm.URL])
		choice := c.keep()
		if found == sameFiles {
			choice.Metadata = files.metadata
			return choice, nil
		}
		if found == noTelling && !c.Consent.Refresh {
			choice.Unverified = !c.Model.Saved
			return choice, nil
		}
	} else if err := c.allowSwitch(name); err != nil {
		return nil, err
	}
	if err := c.allowMove(original.Name, original.Revision); err != nil {
		return nil, err
	}
	on, err := c.pickBase(name, files.metadata.Bases)
	if err != nil && !c.Consent.Force {
		return nil, err
	}
	ref := model.CharmRef{URL: c.uploaded(files), Name: name, Local: true, Revision: AnyRevision, Arch: c.platform.Arch}
	return &Choice{Charm: Charm{CharmRef: ref, Base: on, Metadata: files.metadata, Files: files, Original: original}, Refresh: c.live != nil}, nil
}

// uploaded returns the URL under which the model has these very files. Only a
// charm in use is sure to be there still.
func (c *chooser) uploaded(files *Files) string {
	var url string
	for _, app := range c.Model.Applications {
		if !app.Dying && files.compare(c.Model.Record.Digests[app.Charm.URL]) == sameFiles {
			url = max(url, app.Charm.URL)
		}
	}
	return url
}
