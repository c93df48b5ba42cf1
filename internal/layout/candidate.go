package layout

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/object"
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
	Obstacles Obstacles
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

// Obstacle is a fact about a machine that keeps it from being chosen.
type Obstacle struct {
	Kind ObstacleKind
	// Has and Needs are spelt as in a bundle. Each kind says which it sets.
	Has, Needs string
}

// ObstacleKind is the kind of an Obstacle.
type ObstacleKind string

// Obstacles in a machine's state or use. They have no operand, unless noted.
const (
	IsController  ObstacleKind = "controller"
	IsDying       ObstacleKind = "dying"
	IsInError     ObstacleKind = "error"
	IsDown        ObstacleKind = "down"
	NotEmpty      ObstacleKind = "not-empty"
	OfOtherBundle ObstacleKind = "other-bundle"
	MadeForUnit   ObstacleKind = "made-for-unit"
	Awaited       ObstacleKind = "awaited"
	// TakenByMachine has a bundle machine's ID, and TakenByUnit an application.
	TakenByMachine ObstacleKind = "taken-by-machine"
	TakenByUnit    ObstacleKind = "taken-by-unit"
)

// Obstacles in what a machine is. All set Needs, and the first five set Has.
const (
	WrongBase    ObstacleKind = "base"
	WrongArch    ObstacleKind = "arch"
	FewCores     ObstacleKind = "cores"
	LittleMemory ObstacleKind = "memory"
	SmallDisk    ObstacleKind = "root disk"
	FailsFilter  ObstacleKind = "filter"
	LacksTag     ObstacleKind = "lacks-tag"
	BannedTag    ObstacleKind = "banned-tag"
	WrongZone    ObstacleKind = "zone"
	LacksSpace   ObstacleKind = "space"
)

// phrases holds the wording of each kind.
var phrases = map[ObstacleKind]string{
	IsController:   "is a controller",
	IsDying:        "is being removed",
	IsInError:      "is in error",
	IsDown:         "is down",
	NotEmpty:       "is not empty",
	OfOtherBundle:  "is remembered for another bundle",
	MadeForUnit:    "was made for another unit",
	Awaited:        "was asked for by an interrupted run",
	TakenByMachine: "is bundle machine {has}",
	TakenByUnit:    "went to a unit of {has}",
	WrongBase:      "runs {has}, not {needs}",
	WrongArch:      "is {has}, not {needs}",
	FewCores:       "has {has} of {needs} cores",
	LittleMemory:   "has {has} of {needs} memory",
	SmallDisk:      "has {has} of {needs} root disk",
	FailsFilter:    "does not match {needs}",
	LacksTag:       "lacks tag {needs}",
	BannedTag:      "has tag {needs}",
	WrongZone:      "is not in zone {needs}",
	LacksSpace:     "has no address in space {needs}",
}

// String returns a phrase that follows the machine's name. It is here, not in
// package view, because errors and warnings quote it too.
func (o Obstacle) String() string {
	if o.Has == "" && (o.Kind == FewCores || o.Kind == LittleMemory || o.Kind == SmallDisk) {
		return fmt.Sprintf("does not report its %s", o.Kind)
	}
	return strings.NewReplacer("{has}", o.Has, "{needs}", o.Needs).Replace(phrases[o.Kind])
}

// Obstacles lists all that is wrong with one machine.
type Obstacles []Obstacle

// String joins the phrases with commas.
func (all Obstacles) String() string {
	parts := make([]string, len(all))
	for i, o := range all {
		parts[i] = o.String()
	}
	return strings.Join(parts, ", ")
}
