package state

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// AlphaSpace is the space that every model has.
const AlphaSpace = "alpha"

// Space is a network space, with one subnet unless it is alpha.
type Space struct{ Name, CIDR string }

// AddSpace adds a space.
func (s *State) AddSpace(name, cidr string) error {
	if !value.IsSpace(name) {
		return NotValid.Errorf("invalid space name")
	}
	if s.checkSpace(name) == nil {
		return AlreadyExists.Errorf("space %q already exists", name)
	}
	s.Spaces = append(s.Spaces, &Space{Name: name, CIDR: cidr})
	return nil
}

func (s *State) checkSpace(name string) error {
	if !slices.ContainsFunc(s.Spaces, func(space *Space) bool { return space.Name == name }) {
		return NotFound.Errorf("space %q not found", name)
	}
	return nil
}

// mergedBindings gives each of a charm's endpoints the space in changes, or its
// current one, or the default. So a new default moves no endpoint that is bound
// already: "juju bind" does that by naming them. Read in Juju's source.
func (s *State) mergedBindings(current map[string]string, ch *Charm, changes map[string]string) (map[string]string, error) {
	endpoints := s.bindable(ch)
	for _, endpoint := range sortedKeys(changes) {
		if endpoint != "" && !slices.Contains(endpoints, endpoint) {
			return nil, NotValid.Errorf("unknown endpoint %q not valid", endpoint)
		}
		if err := s.checkSpace(cmp.Or(changes[endpoint], AlphaSpace)); err != nil {
			return nil, err
		}
	}
	fallback := cmp.Or(changes[""], current[""], s.Setting("default-space"), AlphaSpace)
	bindings := map[string]string{"": fallback}
	for _, endpoint := range endpoints {
		bindings[endpoint] = cmp.Or(changes[endpoint], current[endpoint], fallback)
	}
	return bindings, nil
}

// rebound returns an application's bindings under a charm, with changes made.
// If any differs, all its machines must be in all its spaces but alpha. Seen on Juju.
func (s *State) rebound(app *Application, ch *Charm, changes map[string]string, force bool) (map[string]string, error) {
	bindings, err := s.mergedBindings(app.Bindings, ch, changes)
	if err != nil || force || maps.Equal(bindings, app.Bindings) {
		return bindings, err
	}
	const lacking = "is not feasible: one or more deployed machines lack an address in this space"
	for _, endpoint := range sortedKeys(bindings) {
		space := bindings[endpoint]
		outside := func(u *Unit) bool { return u.Host() != nil && !u.Host().InSpace(space) }
		switch {
		case space == AlphaSpace || !slices.ContainsFunc(app.Units, outside):
			continue
		case endpoint == "":
			return nil, fmt.Errorf("changing default space to %q %s", space, lacking)
		}
		return nil, fmt.Errorf("binding endpoint %q to space %q %s", endpoint, space, lacking)
	}
	return bindings, nil
}

// MergeBindings binds some of an application's endpoints.
func (s *State) MergeBindings(app *Application, changes map[string]string, force bool) error {
	if s.Rules.BoundByName {
		return s.bindByName(app, changes, force)
	}
	bindings, err := s.rebound(app, app.Charm, changes, force)
	if err != nil {
		return fmt.Errorf("merging application bindings: %w", err)
	}
	app.Bindings = bindings
	return nil
}

// bindFirst gives a new application its bindings.
func (s *State) bindFirst(app *Application, given map[string]string) (err error) {
	if s.Rules.BoundByName {
		return s.bindByName(app, given, false)
	}
	app.Bindings, err = s.mergedBindings(nil, app.Charm, given)
	return err
}

// Exposure says who may reach an endpoint.
type Exposure struct{ Spaces, CIDRs []string }

// Everywhere is the exposure of an endpoint that names nobody.
func Everywhere() Exposure { return Exposure{CIDRs: []string{"0.0.0.0/0", "::/0"}} }

// Expose replaces the exposure of the given endpoints, and keeps the others'.
// With none, it opens all of them to everywhere. Seen on Juju.
func (s *State) Expose(app *Application, changes map[string]Exposure) error {
	const key = "juju-external-hostname"
	_, needed := s.ConfigFields()[key]
	if hostname, _ := app.Config[key].(string); needed && hostname == "" {
		return fmt.Errorf("cannot expose a container application without a %q value set, run\njuju config %s %[1]s=<value>", key, app.Name)
	}
	if app.Life != Alive {
		return fmt.Errorf("cannot set exposed flag for application %q to true: %w", app.Name, errNotAlive)
	}
	if len(changes) == 0 {
		changes = map[string]Exposure{"": {}}
	}
	for _, endpoint := range sortedKeys(changes) {
		if err := s.checkExposure(app, endpoint, changes[endpoint]); err != nil {
			return err
		}
	}
	for endpoint, exposure := range changes {
		if len(exposure.Spaces)+len(exposure.CIDRs) == 0 {
			exposure = Everywhere()
		}
		app.Exposed[endpoint] = Exposure{Spaces: sortedSet(exposure.Spaces), CIDRs: sortedSet(exposure.CIDRs)}
	}
	return nil
}

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func (s *State) checkExposure(app *Application, endpoint string, exposure Exposure) error {
	if _, ok := app.Bindings[endpoint]; !ok {
		return NotFound.Errorf("endpoint %q not found", endpoint)
	}
	for _, space := range exposure.Spaces {
		if err := s.checkSpace(space); err != nil {
			return err
		}
	}
	for _, cidr := range exposure.CIDRs {
		if _, _, err := net.ParseCIDR(cidr); err != nil {
			return fmt.Errorf("unable to parse %q as a CIDR: %w", cidr, err)
		}
	}
	return nil
}

// Unexpose closes the given endpoints, or all of them. Read in Juju's source.
func (a *Application) Unexpose(endpoints []string) error {
	for _, endpoint := range endpoints {
		if _, ok := a.Bindings[endpoint]; !ok {
			return NotFound.Errorf("endpoint %q not found", endpoint)
		}
		if _, ok := a.Exposed[endpoint]; !ok {
			return BadRequest.Errorf("endpoint %q is not exposed", endpoint)
		}
	}
	maps.DeleteFunc(a.Exposed, func(endpoint string, _ Exposure) bool {
		return len(endpoints) == 0 || slices.Contains(endpoints, endpoint)
	})
	return nil
}
