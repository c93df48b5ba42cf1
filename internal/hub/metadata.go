package hub

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmhub"
)

// MetadataOf reads what Charmhub says of a charm.
func MetadataOf(name string, revision charmhub.Revision) (*charms.Metadata, error) {
	meta, err := charm.ReadMeta(strings.NewReader(revision.MetadataYAML))
	if err != nil {
		return nil, fmt.Errorf("cannot read the metadata of %s: %w", name, err)
	}
	metadata := &charms.Metadata{Meta: meta, Config: charm.NewConfig()}
	if len(meta.Series) > 0 {
		metadata.Format = charm.FormatV1
	}
	if text := strings.TrimSpace(revision.ConfigYAML); text != "" && text != "{}" {
		if metadata.Config, err = charm.ReadConfig(strings.NewReader(text)); err != nil {
			return nil, fmt.Errorf("cannot read the options of %s: %w", name, err)
		}
	}
	if metadata.Actions, err = charm.ReadActions(strings.NewReader(revision.ActionsYAML)); err != nil {
		return nil, fmt.Errorf("cannot read the actions of %s: %w", name, err)
	}
	if metadata.Bases, metadata.Builds, err = platformsOf(name, revision); err != nil {
		return nil, err
	}
	return metadata, nil
}

// platformsOf returns a revision's distinct bases, and each base with its architecture.
func platformsOf(name string, revision charmhub.Revision) (bases []base.Base, builds []charm.Base, _ error) {
	for _, b := range revision.Bases {
		parsed, err := base.ParseBase(b.Name, b.Channel)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the bases of %s: %w", name, err)
		}
		builds = append(builds, charm.Base{Name: parsed.OS, Channel: charm.Channel{Track: parsed.Channel.Track}, Architectures: []string{b.Architecture}})
		if !slices.Contains(bases, parsed) {
			bases = append(bases, parsed)
		}
	}
	return bases, builds, nil
}
