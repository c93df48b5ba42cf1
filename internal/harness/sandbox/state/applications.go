package state

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Application is a charm that has been deployed.
type Application struct {
	Name   string
	Life   Life
	Charm  *Charm
	Origin Origin
	Units  []*Unit
	Leader *Unit

	// Options holds those of the charm's that are set, and Config those of Juju's own.
	Options, Config Settings
	Constraints     value.Constraints
	// Bindings holds spaces by endpoint, with the default under "".
	Bindings    map[string]string
	Storage     map[string]value.Storage
	Devices     map[string]Device
	Resources   map[string]*Resource
	Annotations Annotations
	// Exposed is by endpoint, with all of them under "". It is empty if nothing is.
	Exposed map[string]Exposure

	// Scale, Address and Operator are for Kubernetes: the number of pods wanted,
	// the service's address, and what the cluster says of the whole.
	Scale    int
	Address  string
	Operator Status

	// Removal says how the units of a dying application are to go.
	Removal Removal

	// named holds the spaces that endpoints were given by name, if the release keeps that.
	named map[string]string
}

// Device asks for devices, such as GPUs, for each unit.
type Device struct {
	Type       string
	Count      int64
	Attributes map[string]string
}

// Deployment asks for an application.
type Deployment struct {
	Name        string
	CharmURL    string
	Origin      Origin
	NumUnits    int
	Placements  []Placement
	Settings    Input
	Constraints value.Constraints
	Bindings    map[string]string
	Storage     map[string]value.Storage
	Devices     map[string]Device
	// Resources holds pending IDs, by the name of the resource.
	Resources map[string]string
	// Force overrides what the charm assumes, and nothing else.
	Force bool
}

var errNotAlive = errors.New("application is not found or not alive")

// ErrSubordinateConstraints refuses to set or read the constraints of a subordinate.
var ErrSubordinateConstraints = errors.New("constraints do not apply to subordinate applications")

// Subordinate reports whether the application's units come with its relations.
func (a *Application) Subordinate() bool { return a.Charm.Meta.Subordinate }

// UnitNumbers lists the numbers of the application's units.
func (a *Application) UnitNumbers() []int {
	var numbers []int
	for _, unit := range a.Units {
		numbers = append(numbers, unit.Number)
	}
	return numbers
}

// Application finds an application.
func (s *State) Application(name string) (*Application, error) {
	if app := s.Applications[name]; app != nil {
		return app, nil
	}
	return nil, NotFound.Errorf("application %q not found", name)
}

// deploy adds an application with its units. If it fails, the pending resources
// that it was given are gone. Read in Juju's source.
func (s *State) deploy(d Deployment) error {
	defer s.dropPending(d.Name, d.Resources)
	ch, err := s.deployable(d)
	if err != nil {
		return err
	}
	app := &Application{
		Name: d.Name, Life: Alive, Charm: ch, Origin: d.Origin, Devices: d.Devices,
		Options: Settings{}, Config: Settings{}, Annotations: Annotations{}, Exposed: map[string]Exposure{},
		Operator: NewStatus(Unknown, ""),
	}
	app.Origin.Revision = cmp.Or(d.Origin.Revision, &ch.URL.Revision)
	if err := s.configureFirst(app, d.Settings); err != nil {
		return err
	}
	if err := s.equip(app, d); err != nil {
		return fmt.Errorf("cannot add application %q: %w", d.Name, err)
	}
	s.Applications[app.Name] = app
	if err := s.addFirstUnits(app, d); err != nil {
		delete(s.Applications, app.Name)
		return fmt.Errorf("cannot deploy %q: %w", d.Name, err)
	}
	s.addPeerRelations(app)
	return nil
}

// deployable returns the charm, if it can be deployed so. Seen on Juju for the
// minimum version and the controller's charm, and otherwise read in its source.
func (s *State) deployable(d Deployment) (*Charm, error) {
	if err := d.Origin.check(); err != nil {
		return nil, err
	}
	if url, err := value.ParseCharmURL(d.CharmURL); err != nil || url.Revision < 0 {
		return nil, cmp.Or(err, errors.New("charm url must include revision"))
	}
	ch, err := s.Charm(d.CharmURL)
	if err != nil {
		return nil, err
	}
	least, _ := value.ParseVersion(ch.Meta.MinJujuVersion) // With none it is zero.
	switch {
	case least.Compare(s.Version) > 0:
		return nil, fmt.Errorf("charm's min version (%s) is higher than this juju model's version (%s)", least, s.Version)
	case s.Rules.LiveResources && len(d.Resources) != len(ch.Meta.Resources):
		return nil, errors.New("not all pending resources for charm provided")
	case ch.Meta.Name == "juju-controller":
		return nil, NotSupported.Errorf("manual deploy of the controller charm not supported")
	case ch.Meta.Subordinate && d.NumUnits != 0:
		return nil, errors.New("subordinate application must be deployed without units")
	case ch.Meta.Subordinate && !d.Constraints.IsEmpty():
		return nil, errors.New("subordinate application must be deployed without constraints")
	case !ch.supportsOS(d.Origin.Base.OS):
		return nil, NotSupported.Errorf("OS %q not supported by charm %q", d.Origin.Base.OS, ch.Meta.Name)
	}
	if err := s.checkAssumes(ch); err != nil && !d.Force {
		return nil, err
	}
	if s.Kubernetes() {
		return ch, s.checkForKubernetes(ch, d)
	}
	return ch, s.checkPlacements(d)
}

func (s *State) checkPlacements(d Deployment) error {
	for _, p := range d.Placements {
		if _, err := s.Machine(p.Directive); err != nil && p.Scope == MachineScope {
			return fmt.Errorf("cannot deploy %q to machine %s: %w", d.Name, p.Directive, err)
		}
	}
	return nil
}

// equip gives a new application its constraints, storage, bindings and resources.
func (s *State) equip(app *Application, d Deployment) (err error) {
	switch {
	case !value.IsName(d.Name):
		return errors.New("invalid name")
	case s.Applications[d.Name] != nil:
		// That Juju 4 gives no code was read in its reference.
		const taken = "application already exists"
		return s.Rules.Wording(AlreadyExists.Errorf(taken), errors.New(taken))
	case s.Saas[d.Name] != nil:
		return AlreadyExists.Errorf("saas application with same name already exists")
	}
	if app.Storage, err = s.storageDirectives(app.Charm, d.Storage); err != nil {
		return err
	}
	if err := checkDevices(app.Charm, d.Devices); err != nil {
		return err
	}
	if app.Constraints, err = s.firstConstraints(app, d.Constraints); err != nil {
		return err
	}
	// Juju 4 asks the cloud about each unit, and so not at all without one. Read in its source.
	if d.NumUnits > 0 || !s.Rules.UnitsPrechecked {
		if err := s.precheckPlacements(app, d.Placements); err != nil {
			return err
		}
	}
	if err := s.bindFirst(app, d.Bindings); err != nil {
		return err
	}
	app.Resources, err = s.resolvePending(app, d.Resources)
	return err
}

// firstConstraints adds an architecture, which is the model's or the default,
// whatever the charm was built for. Seen on Juju.
func (s *State) firstConstraints(app *Application, cons value.Constraints) (value.Constraints, error) {
	if s.Rules.MergedConstraints {
		return s.mergedConstraints(app, cons)
	}
	if !app.Subordinate() && cons.Architecture() == "" {
		cons.Arch = new(cmp.Or(s.Constraints.Architecture(), value.DefaultArchitecture))
	}
	return cons, s.Cloud.checkConstraints(cons)
}

// mergedConstraints adds those that the model has now, so its later ones do not replace
// them. Any architecture must be the origin's. Read in Juju's source. With none, it adds
// that one. Seen on Juju.
func (s *State) mergedConstraints(app *Application, cons value.Constraints) (value.Constraints, error) {
	if app.Subordinate() {
		return cons, nil
	}
	cons = cons.WithFallback(s.Constraints)
	arch := cmp.Or(app.Origin.Architecture, cons.Architecture(), value.DefaultArchitecture)
	if cmp.Or(cons.Architecture(), arch) != arch {
		return cons, errors.New("arch in platform and constraints for application do not match")
	}
	cons.Arch = &arch
	return cons, s.checkKnown(cons)
}

// checkKnown refuses constraints that name a space which the model lacks. Read in Juju's
// reference.
func (s *State) checkKnown(cons value.Constraints) error {
	if err := s.checkSpacesOf(cons); err != nil {
		return fmt.Errorf("invalid application constraints: %w", err)
	}
	return s.Cloud.checkConstraints(cons)
}

// precheckPlacements refuses the whole deployment for one bad placement. The cloud
// is shown the application's constraints without the model's. Read in Juju's source.
func (s *State) precheckPlacements(app *Application, placements []Placement) error {
	if len(placements) == 0 {
		return s.precheck(app.Constraints, "")
	}
	for _, p := range placements {
		var err error
		switch {
		case p.Scope == MachineScope && s.Rules.AnyBaseHosts:
			continue
		case p.Scope == MachineScope:
			err = s.checkFirstHost(app, p.Directive)
		case p.Scope == s.UUID:
			err = s.precheck(app.Constraints, p.Directive)
		case !IsContainerType(p.Scope):
			err = p.scopeError()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkFirstHost looks at the pool of every store, even one that is to have no
// instance. Read in Juju's source.
func (s *State) checkFirstHost(app *Application, id string) (err error) {
	defer annotate(&err, "cannot deploy to machine %s", id)
	machine, err := s.Machine(id)
	if err != nil {
		return err
	}
	err = machine.checkHosts(app.Origin.Base)
	for _, directive := range Sorted(app.Storage) {
		err = cmp.Or(err, s.checkPoolFor(machine, directive.Pool))
	}
	return err
}

func checkDevices(ch *Charm, devices map[string]Device) error {
	for _, name := range sortedKeys(devices) {
		declared, ok := ch.Meta.Devices[name]
		if !ok {
			return fmt.Errorf("charm %q has no device called %q", ch.Meta.Name, name)
		}
		if count := devices[name].Count; count < declared.CountMin {
			return fmt.Errorf("minimum device size is %d, %d specified", declared.CountMin, count)
		}
	}
	for _, declared := range Sorted(ch.Meta.Devices) {
		if _, ok := devices[declared.Name]; !ok && declared.CountMin > 0 {
			return fmt.Errorf("no constraints specified for device %q", declared.Name)
		}
	}
	return nil
}

// addFirstUnits reports a unit that has nowhere to go in its status, and not to
// the caller. Read in Juju's source. Juju assigns these a moment later, but Juju 4 does
// so at once, and then adds none if any fails.
func (s *State) addFirstUnits(app *Application, d Deployment) error {
	rollBack := s.checkpoint(app)
	for i := range d.NumUnits {
		if s.Kubernetes() {
			app.Scale++
			s.AddPod(app, i)
			continue
		}
		unit := s.insertUnit(app, s.next(unitSequence(app.Name)))
		switch err := s.assign(unit, placementOf(i, d.Placements)); {
		case err != nil && s.Rules.QueuedWrites:
			rollBack()
			return err
		case err != nil:
			unit.Agent = NewStatus(Error, err.Error())
		}
	}
	return nil
}

// SetConstraints replaces all of an application's constraints, so it can drop
// the architecture, though not change it. Seen on Juju. Juju 4 looks only at the
// constraints themselves. Read in its source.
func (s *State) SetConstraints(app *Application, cons value.Constraints) error {
	if err := s.checkReplacing(app, cons); err != nil {
		return err
	}
	app.Constraints = cons
	return nil
}

func (s *State) checkReplacing(app *Application, cons value.Constraints) error {
	if s.Rules.MergedConstraints {
		return s.checkKnown(cons)
	}
	if err := s.Cloud.checkConstraints(cons); err != nil {
		return err
	}
	current := cmp.Or(app.Constraints.Architecture(), value.DefaultArchitecture)
	switch {
	case app.Subordinate():
		return ErrSubordinateConstraints
	case cmp.Or(cons.Architecture(), current) != current:
		return NotSupported.Errorf("changing architecture (%s) not supported", current)
	case app.Life != Alive:
		return fmt.Errorf("cannot set constraints: %w", errNotAlive)
	}
	return nil
}
