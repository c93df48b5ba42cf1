package view

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// describeMapping says what there is to add to a mapping's reason, if anything.
func describeMapping(m layout.MachineMapping) string {
	if m.Ambiguous {
		return "one of several ways that its units fit"
	}
	var parts []string
	if m.MapEntry != "" {
		parts = append(parts, m.MapEntry)
	}
	if m.FoundBy == layout.Remembered {
		parts = append(parts, "remembered")
	}
	if m.FoundBy == layout.Inferred || m.Reason == layout.Inferred {
		parts = append(parts, "its units are there")
	}
	if m.OverridesExisting {
		parts = append(parts, `the record overrides "existing"`)
	}
	if m.Gone.ID != "" {
		parts = append(parts, "machine "+m.Gone.String()+" is no longer in the model")
	}
	return strings.Join(parts, "; ")
}

// describeRejection says why a candidate lost. It is empty for the winner.
func describeRejection(c layout.Candidate) string {
	switch r := c.Rejection; r.Code {
	case layout.NotInMap:
		return "--map-machines says " + r.Subject
	case layout.MapWantsNew:
		return "--map-machines asks for a new machine"
	case layout.NotInRecord:
		return "the record names machine " + r.Subject
	case layout.OtherID:
		return `"existing" takes the machine with the same ID`
	case layout.FewerUnits:
		return "has fewer of its units"
	case layout.LessEvidence:
		return `its units match other "to" entries`
	case layout.NotRequested:
		return "is not what the interrupted run made for it"
	case layout.Obstructed, layout.LessCertain:
		return wording.Obstacles(r.Obstacles)
	case layout.NotNeeded:
		return "no unit is waiting for a machine"
	case layout.AutoIsOff:
		return `fits, but only "auto" takes empty machines`
	case layout.NotStarted:
		return "has not started yet"
	case layout.MoreWaste:
		return "has more spare capacity"
	case layout.TwoPlatforms:
		return "would put an application on two platforms"
	case layout.Tie:
		return "fits equally well, but comes later"
	}
	return ""
}
