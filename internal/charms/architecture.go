package charms

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// checkArch refuses a charm whose manifest has its base only for other architectures.
// Nothing else would: asked for a revision, Charmhub gives it for any platform.
func checkArch(ch Charm) error {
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
	mismatch := fmt.Sprintf("is built for %s, not %s", english.Join(natural.Sorted(built)), ch.Arch)
	if ch.Files != nil {
		return &refusal{fmt.Sprintf("charm %s %s", ch.Files.Path, mismatch), "--force deploys it regardless"}
	}
	return &refusal{
		fmt.Sprintf("revision %d of charm %s %s", ch.Revision, ch.Name, mismatch),
		fmt.Sprintf("each architecture has its own revisions: juju info %s --arch %s; --force deploys it regardless", ch.Name, ch.Arch),
	}
}
