package charms

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// To Juju, a copy of a Charmhub charm is a local charm, with no channel or revision. This
// file keeps the consents that the charm itself would need. Only a copy's name tells what it is.

// ArchiveName is that of a charm's copy, as "juju download" has it too.
func ArchiveName(name string, revision int) string {
	return fmt.Sprintf("%s_r%d.charm", name, revision)
}

// ResourceDir is the name of the directory that holds a resource's copy.
func ResourceDir(name string, revision int) string {
	return fmt.Sprintf("%s_r%d", name, revision)
}

var (
	archiveName = regexp.MustCompile(`^(.+)_r(\d{1,9})\.charm$`)
	resourceDir = regexp.MustCompile(`_r\d+$`)
	// charmhubImage matches the path that Charmhub's images have, in whichever registry.
	charmhubImage = regexp.MustCompile(`/charm/[^/]+/[^/]+@sha256:`)
)

// original returns the zero value unless the application's charm is a copy.
func (c *chooser) original() record.Original {
	parts := archiveName.FindStringSubmatch(filepath.Base(c.app.Charm.Path))
	if parts == nil {
		return record.Original{}
	}
	revision, _ := strconv.Atoi(parts[2]) // It has nine digits at most.
	return record.Original{Name: parts[1], Revision: revision, Track: cmp.Or(c.app.Channel.Value.Track, c.liveRelease().Track)}
}

// checkPin refuses a copy that is not the revision which the bundle states.
func (c *chooser) checkPin(original record.Original) error {
	if stated := c.app.Revision; original.Name != "" && stated.Stated && stated.Value != original.Revision {
		return &refusal{diag.CopyOfOtherRevision{Application: c.app.Name, Path: c.app.Charm.Path, Stated: stated.Value}}
	}
	return nil
}

// liveRelease returns the Charmhub charm that the application runs, itself or as a copy, if any.
func (c *chooser) liveRelease() record.Original {
	switch {
	case c.live == nil:
		return record.Original{}
	case c.live.Charm.Local:
		return c.Model.Record.Originals[c.live.Charm.URL]
	}
	return record.Original{Name: c.live.Charm.Name, Revision: c.live.Charm.Revision, Track: c.live.Charm.Channel.Track}
}

// allowMove checks a refresh to a revision of a Charmhub charm, where either end is a copy.
func (c *chooser) allowMove(name string, revision int) error {
	from := c.liveRelease()
	if name == "" || name != from.Name || revision == AnyRevision {
		return nil
	}
	switches, otherChannel := c.live.Charm.Local != (c.app.Charm.Path != ""), c.channelChange(from)
	switch {
	case revision < from.Revision:
		if !c.Consent.AllowDowngrade {
			return &refusal{diag.CharmDowngradeRefused{Application: c.app.Name, From: from.Revision, To: revision}}
		}
	case c.Consent.Refresh || c.Consent.Force:
	case otherChannel != nil:
		if !c.Consent.ChangeChannel {
			return &refusal{otherChannel}
		}
	case switches && revision > from.Revision && !c.app.Revision.Stated:
		return &refusal{diag.SwitchWouldUpgrade{Application: c.app.Name, From: from.Revision, To: revision}}
	}
	return nil
}

// channelChange returns nil unless the bundle states another channel than the application's.
// Of a copy only the track counts, since one revision is often in several risks.
func (c *chooser) channelChange(from record.Original) diag.Reason {
	switch live, stated := c.live.Charm, c.app.Channel.Value; {
	case live.Local && stated.Track != "" && from.Track != "" && stated.Track != from.Track:
		return diag.TrackChangeRefused{Application: c.app.Name, From: from.Track, To: stated}
	case !live.Local && c.app.Channel.Stated && !stated.Means(live.Channel):
		return diag.ChannelChangeRefused{Application: c.app.Name, From: live.Channel, To: stated}
	}
	return nil
}

// checkUploads looks after the uploaded resources of an application that moves between
// Charmhub and a local charm. A fetch cannot know of them, and Charmhub does not replace them.
func (c *chooser) checkUploads(choice *Choice) {
	if c.live == nil || c.live.Settings == nil || c.live.Charm.Local == choice.Local {
		return
	}
	for name := range natural.All(choice.DeclaredResources) {
		live := c.live.Settings.Resources[name]
		stated, isStated := choice.Resources[name]
		isCopy := choice.Original.Name != "" && (resourceDir.MatchString(filepath.Dir(stated.Path)) || charmhubImage.MatchString(stated.Image))
		switch {
		case !live.Uploaded || live.Fingerprint == "":
			// On Juju 4, an upload that was cut off leaves one with no contents.
		case isCopy && !stated.Is(live) && !c.Consent.Force:
			c.problems.Error(c.app.Resources[name].At, diag.CopyWouldReplaceUpload{Application: c.app.Name, Resource: name})
		case !isStated && !choice.Local:
			c.problems.Warn(c.app.Charm.At, diag.UploadOutlastsSwitch{Application: c.app.Name, Resource: name})
		}
	}
}
