// Package obstacle names what can keep a machine from being chosen. Both a
// rejected candidate and a problem quote these facts.
package obstacle

// Obstacle is a fact about a machine that keeps it from being chosen.
type Obstacle struct {
	Kind Kind
	// Has and Needs are spelt as in a bundle. Each kind says which it sets.
	Has, Needs string
}

// List is all that is wrong with one machine.
type List []Obstacle

// Kind is the kind of an Obstacle.
type Kind string

// Obstacles in a machine's state or use. They have no operand, unless noted.
const (
	IsController  Kind = "controller"
	IsDying       Kind = "dying"
	IsInError     Kind = "error"
	IsDown        Kind = "down"
	NotEmpty      Kind = "not-empty"
	OfOtherBundle Kind = "other-bundle"
	MadeForUnit   Kind = "made-for-unit"
	Awaited       Kind = "awaited"
	// TakenByMachine has a bundle machine's ID, and TakenByUnit an application.
	TakenByMachine Kind = "taken-by-machine"
	TakenByUnit    Kind = "taken-by-unit"
)

// Obstacles in what a machine is. All set Needs. The first five set Has, unless
// the machine does not report it.
const (
	WrongBase    Kind = "base"
	WrongArch    Kind = "arch"
	FewCores     Kind = "cores"
	LittleMemory Kind = "memory"
	SmallDisk    Kind = "root-disk"
	FailsFilter  Kind = "filter"
	LacksTag     Kind = "lacks-tag"
	BannedTag    Kind = "banned-tag"
	WrongZone    Kind = "zone"
	LacksSpace   Kind = "space"
)
