package bundle

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
)

// Target is the kind of place that a "to" entry names.
type Target int

const (
	// Unplaced is a slot that no entry fills.
	Unplaced Target = iota
	// OnMachine is "0": a machine of the bundle.
	OnMachine
	// OnNew is "new".
	OnNew
	// BesideUnit is "db/1" or "db=1".
	BesideUnit
	// BesideApplication is "db". Slots numbers these in turn.
	BesideApplication
	// OnHost is "maas=HOST".
	OnHost
	// InZone is "zone=Z".
	InZone
)

// Placement is one entry of an application's "to" list.
type Placement struct {
	At     diag.Pos
	Target Target
	// Container is empty for a unit that goes on the target itself.
	Container instance.ContainerType
	// Name is the machine ID, application, host or zone.
	Name string
	// Unit numbers the unit of the application that Name gives.
	Unit int
	// Positional marks the spelling "db=1". Older tools read its number as a
	// position among unit names sorted as strings.
	Positional bool
}

// String returns the entry in its modern spelling.
func (p Placement) String() string {
	text := p.Name
	switch p.Target {
	case OnNew:
		text = "new"
	case BesideUnit:
		text = fmt.Sprintf("%s/%d", p.Name, p.Unit)
	case OnHost:
		text = "maas=" + p.Name
	case InZone:
		text = "zone=" + p.Name
	}
	if p.Container != "" {
		return string(p.Container) + ":" + text
	}
	return text
}

// Beside reports whether the entry follows another application's unit.
func (p Placement) Beside() bool {
	return p.Target == BesideUnit || p.Target == BesideApplication
}

// Slots returns one placement for each unit. As in Juju, a short list repeats
// its last entry only if that is "new" or a bare application.
func (a *Application) Slots() []Placement {
	count := a.Units.Value
	if !a.Units.Stated {
		count = len(a.To)
	}
	slots := make([]Placement, count)
	filler := Placement{At: a.Units.At}
	if n := len(a.To); n > 0 && (a.To[n-1].Target == OnNew || a.To[n-1].Target == BesideApplication) {
		filler = a.To[n-1]
	}
	next := map[string]int{}
	for i := range slots {
		slot := filler
		if i < len(a.To) {
			slot = a.To[i]
		}
		if slot.Target == BesideApplication {
			slot.Unit = next[slot.Name]
			next[slot.Name]++
		}
		slots[i] = slot
	}
	return slots
}
