package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// This file has the way in which Juju 4 binds endpoints, as read in its source.

// bindByName changes the bindings that were asked for, and derives those of the charm's
// other endpoints from the default. So a new default moves each endpoint that was never
// named, or was last given no space. None of its errors has a code.
func (s *State) bindByName(app *Application, changes map[string]string, force bool) error {
	endpoints := s.bindable(app.Charm)
	for _, endpoint := range sortedKeys(changes) {
		if endpoint != "" && !slices.Contains(endpoints, endpoint) {
			return fmt.Errorf("one or more of the provided endpoints %q do not exist", endpoint)
		}
		if space := changes[endpoint]; space != "" && s.checkSpace(space) != nil {
			return fmt.Errorf("space(s) %q not found", space)
		}
	}
	if err := checkInSpaces(app.Units, sortedSet(Sorted(changes))); err != nil && !force {
		return err
	}
	fallback := cmp.Or(changes[""], app.Bindings[""], s.Setting("default-space"), AlphaSpace)
	asked := map[string]string{}
	maps.Copy(asked, app.named)
	maps.Copy(asked, changes)
	app.named, app.Bindings = map[string]string{}, map[string]string{"": fallback}
	for _, endpoint := range endpoints {
		app.named[endpoint], app.Bindings[endpoint] = asked[endpoint], cmp.Or(asked[endpoint], fallback)
	}
	return nil
}

// checkInSpaces refuses even a machine that has no address yet. Juju checks alpha too, but
// was seen only where every machine was in that space, so here each counts as being in it.
func checkInSpaces(units []*Unit, spaces []string) error {
	var errs []error
	for _, unit := range units {
		for _, space := range spaces {
			if host := unit.Host(); space != "" && space != AlphaSpace && host != nil && !host.InSpace(space) {
				errs = append(errs, fmt.Errorf("unit %q not in space %q", unit.Name, space))
			}
		}
	}
	return errors.Join(errs...)
}
