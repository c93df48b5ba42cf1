package placement

import (
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Where status hides a machine's tags, spaces and zones, one batch holds requests that
// differ in those. Their machines are told apart by their order, and by what the cloud
// reports once it has provisioned them.

// mayBeFor reports whether nothing that the cloud says of m rules out a request. Spaces
// do not count, since a machine's addresses appear one by one.
func mayBeFor(s *model.Snapshot, m *model.Machine, r record.Request) bool {
	if !s.Capabilities.HidesTagsSpacesAndZones || !provisioned(m) {
		return true
	}
	_, asked := askedFor(r)
	var known constraints.Value
	// Any other cloud ignores tags.
	if s.Cloud == model.MAAS && r.Container == "" {
		known.Tags = asked.Tags
	}
	if m.Zone() != "" {
		known.Zones = asked.Zones
	}
	return hardwareOf(known).fits(m)
}

// isJumbled reports whether a machine of the batch may have gone, so that the order of
// the others says nothing, and whether the cloud cannot make up for that.
func (b batch) isJumbled() bool {
	if len(b.appeared) == 0 || len(b.appeared) >= len(b.requests) || !b.followsAGap() {
		return false
	}
	_, first := askedFor(b.requests[0])
	somePending := slices.ContainsFunc(b.appeared, func(m *model.Machine) bool { return !provisioned(m) })
	return slices.ContainsFunc(b.requests, func(r record.Request) bool {
		_, asked := askedFor(r)
		spacesDiffer := !constraints.Value{Spaces: asked.Spaces}.Equal(constraints.Value{Spaces: first.Spaces})
		return spacesDiffer || (somePending && !asked.Equal(first))
	})
}

// followsAGap reports whether the model lacks a machine whose number is below that of
// the batch's last, and above all that the intent saw.
func (b batch) followsAGap() bool {
	last := b.appeared[len(b.appeared)-1].ID
	prefix := last[:strings.LastIndex(last, "/")+1]
	number, _ := strconv.Atoi(last[len(prefix):]) // Each ID ends in one.
	for ; number >= 0; number-- {
		id := prefix + strconv.Itoa(number)
		if slices.Contains(b.intent.Seen, id) {
			return false
		}
		if m := b.model.Machines[id]; m == nil || m.Dying {
			return true
		}
	}
	return false
}
