package state

import (
	"fmt"
	"maps"
	"slices"
)

// addUnitsTogether adds units and their machines in one transaction, as Juju 4 does.
// It strands no unit. Seen on Juju. That a failure leaves none of the others, and uses
// up no number, was read in its source.
func (m *Model) addUnitsTogether(application string, n int, placements []Placement) (names []string, err error) {
	defer annotate(&err, "adding %d units to application %q", n, application)
	err = m.ChangeApplication(application, func(s *State, app *Application) error {
		rollBack := s.checkpoint(app)
		if names, err = s.addAssignedUnits(app, n, placements); err != nil {
			rollBack()
		}
		return err
	})
	return names, err
}

func (s *State) addAssignedUnits(app *Application, n int, placements []Placement) (names []string, err error) {
	if app.Life != Alive {
		return nil, fmt.Errorf("adding units to application %q: application is not alive", app.Name)
	}
	if placements, err = s.parsePlacements(placements); err != nil {
		return nil, err
	}
	for i := range n {
		unit, err := s.AddUnit(app.Name)
		if err != nil {
			return nil, err
		}
		if err := s.assign(unit, placementOf(i, placements)); err != nil {
			return nil, err
		}
		names = append(names, unit.Name)
	}
	return names, nil
}

// checkpoint returns a function that takes back the units which the application gains
// from now on, with their machines, storage and numbers. It is good for one step.
func (s *State) checkpoint(app *Application) (rollBack func()) {
	units, machines, storage, sequences := len(app.Units), len(s.Machines), len(s.Storage), maps.Clone(s.sequences)
	return func() {
		for _, unit := range app.Units[units:] {
			if m := unit.Machine; m != nil {
				m.Units = without(m.Units, unit)
			}
		}
		app.Units, s.Storage, s.sequences = app.Units[:units], s.Storage[:storage], sequences
		for _, m := range slices.Backward(s.Machines[machines:]) {
			s.RemoveMachine(m)
		}
	}
}
