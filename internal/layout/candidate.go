package layout

import (
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// Candidate is a machine that a bundle machine could have been mapped to.
type Candidate struct {
	Machine object.MachineRef
	// Units counts the bundle machine's slots that live units fill there.
	Units int
	// Fits says whether platform and hardware suit. Only then does Waste count.
	Fits bool
	// Waste is the capacity beyond the need, in cores.
	Waste float64
	// Rejection is empty for the machine that was chosen.
	Rejection Rejection
}

// Rejection is why a rule of machine mapping passed over a machine.
type Rejection struct {
	Code RejectionCode
	// Subject is the operand of those codes that say so.
	Subject string
	// Obstacles is set for Obstructed and LessCertain.
	Obstacles obstacle.List
}

// RejectionCode is the kind of a Rejection.
type RejectionCode string

// The kinds of rejection.
const (
	// NotInMap has the map's entry as its subject.
	NotInMap    RejectionCode = "not-in-map"
	MapWantsNew RejectionCode = "map-wants-new"
	// NotInRecord has the ID of the recorded machine as its subject.
	NotInRecord RejectionCode = "not-in-record"
	OtherID     RejectionCode = "other-id"
	FewerUnits  RejectionCode = "fewer-units"
	// LessEvidence holds as many of the units, but other slots account for them.
	LessEvidence RejectionCode = "less-evidence"
	NotRequested RejectionCode = "not-requested"
	// Obstructed is a machine that could not be chosen whatever the others were like.
	Obstructed RejectionCode = "obstructed"
	NotNeeded  RejectionCode = "not-needed"
	AutoIsOff  RejectionCode = "auto-is-off"
	NotStarted RejectionCode = "not-started"
	// LessCertain has what the machine does not report as its obstacles.
	LessCertain  RejectionCode = "less-certain"
	MoreWaste    RejectionCode = "more-waste"
	TwoPlatforms RejectionCode = "two-platforms"
	Tie          RejectionCode = "tie"
)
