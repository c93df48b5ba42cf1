package charms

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// checkArch refuses a charm whose manifest has its base only for other architectures.
// Nothing else would: asked for a revision, Charmhub gives it for any platform.
func (c *chooser) checkArch(ch Charm) error {
	if ch.Metadata == nil {
		return nil
	}
	var built []string
	for _, b := range ch.Builds {
		if b.Name != ch.Base.OS || b.Channel.Track != ch.Base.Channel.Track {
			continue
		}
		if len(b.Architectures) == 0 || slices.Contains(b.Architectures, ch.Arch) || slices.Contains(b.Architectures, "all") {
			return nil
		}
		built = append(built, b.Architectures...)
	}
	if len(built) == 0 {
		return nil
	}
	reason := diag.CharmLacksArch{Application: c.app.Name, Arch: ch.Arch, Supported: natural.Sorted(built)}
	if ch.Files != nil {
		reason.Path, reason.IsCopy = ch.Files.Path, ch.Original.Name != ""
	} else {
		reason.Charm, reason.Revision = ch.Name, ch.Revision
	}
	return &refusal{reason}
}
