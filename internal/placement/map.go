package placement

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// mapFlag is where the problems of a map given on the command line are said to be.
var mapFlag = diag.Pos{File: "--map-machines"}

// Map is what the operator said with --map-machines.
type Map struct {
	Existing bool
	Auto     bool
	Entries  []Entry
}

// Entry maps one bundle machine.
type Entry struct {
	At    diag.Pos
	ID    string
	By    Selector
	Value string
}

// Selector is the way that an Entry picks its machine. Its value is the prefix
// that is typed, where there is one.
type Selector string

// The selectors.
const (
	ByID   Selector = "id"
	ByName Selector = "name"
	ByNew  Selector = "new"
	ByUnit Selector = "unit:"
	ByTag  Selector = "tag:"
	ByZone Selector = "zone:"
	ByMAAS Selector = "maas:"
)

// String returns the entry as it would be typed.
func (e Entry) String() string {
	if strings.HasSuffix(string(e.By), ":") {
		return e.ID + "=" + string(e.By) + e.Value
	}
	return e.ID + "=" + e.Value
}

// filters reports whether the entry narrows the choice rather than making it.
func (e Entry) filters() bool {
	return e.By == ByTag || e.By == ByZone
}

// admits reports whether m passes the entry's filter, if it is one.
func (e Entry) admits(m *model.Machine) bool {
	switch e.By {
	case ByTag:
		return slices.Contains(m.Tags(), e.Value)
	case ByZone:
		return m.Zone() == e.Value
	}
	return true
}

// obstacle describes a machine that the entry's filter does not admit.
func (e Entry) obstacle() obstacle.Obstacle {
	return obstacle.Obstacle{Kind: obstacle.FailsFilter, Needs: string(e.By) + e.Value}
}
