package bundle

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

var (
	errPlacement = errors.New("the form is [lxd:|kvm:] and then a machine ID, new, APP, APP/N, maas=HOST or zone=ZONE")
	hostOrZone   = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)
)

// ParsePlacement reads one entry of a "to" list.
func ParsePlacement(text string) (Placement, error) {
	var p Placement
	if container, rest, ok := strings.Cut(text, ":"); ok {
		switch container {
		case "lxd", "lxc":
			p.Container = instance.LXD
		case "kvm":
			p.Container = instance.KVM
		default:
			return Placement{}, fmt.Errorf("the container type is lxd or kvm, not %.80q", container)
		}
		text = rest
	}
	key, value, assigned := strings.Cut(text, "=")
	switch {
	case key == "maas" && hostOrZone.MatchString(value):
		p.Target, p.Name = OnHost, value
		return p, nil
	case key == "zone" && hostOrZone.MatchString(value):
		p.Target, p.Name = InZone, value
		return p, nil
	case assigned:
		p.Positional, text = true, key+"/"+value
	}
	return parseTarget(p, text)
}

// parseTarget completes p from one of the targets that Juju has too: NUM, new, APP or APP/NUM.
func parseTarget(p Placement, text string) (Placement, error) {
	name, number, _ := strings.Cut(text, "/")
	switch {
	case text == "new":
		p.Target = OnNew
	case names.IsValidMachine(text) && !names.IsContainerMachine(text):
		p.Target, p.Name = OnMachine, text
	case names.IsValidApplication(text):
		p.Target, p.Name = BesideApplication, text
	case names.IsValidUnit(text) && name != "new":
		unit, err := strconv.Atoi(number)
		if err != nil || unit >= math.MaxInt32 {
			return Placement{}, errPlacement
		}
		p.Target, p.Name, p.Unit = BesideUnit, name, unit
	default:
		return Placement{}, errPlacement
	}
	return p, nil
}

// placements decodes "to". A faulty entry keeps its slot, as Unplaced.
func (d *decoder) placements(f fields) []Placement {
	if d.bundle.Kubernetes.Value {
		for _, key := range []string{"to", "placement"} {
			if !f[key].IsEmpty() {
				d.problems.Warn(f[key].At, diag.ToInKubernetesBundle{Key: key})
			}
		}
		return nil
	}
	if n := f["placement"]; !n.IsEmpty() {
		d.problems.Error(n.At, diag.PlacementKeyInMachineBundle{})
		d.unreadablePlacement = true
	}
	if f["to"] == nil {
		return nil
	}
	reported := len(d.problems)
	var to []Placement
	for _, item := range d.items(JoinColon(f["to"]), "to") {
		to = append(to, d.placement(JoinColon(item)))
	}
	if d.problems[reported:].Errors() > 0 {
		d.unreadablePlacement = true
	}
	return to
}

func (d *decoder) placement(n *yamltree.Node) Placement {
	if n.IsNull() || (n.Kind == yamltree.Scalar && strings.TrimSpace(n.Text) == "") {
		d.problems.Error(n.At, diag.EmptyToEntry{})
		return Placement{At: n.At}
	}
	p := parseField(d, n, "placement", ParsePlacement).Value
	p.At = n.At
	if strings.HasPrefix(n.Text, "lxc:") {
		d.reportOnce(diag.Note, n.At, diag.LXCReadAsLXD{})
	}
	if p.Target == OnMachine {
		d.usedMachines[p.Name] = true
	}
	return p
}

// checkPlacements makes every placement refer to something that can exist.
// declare is Tree.Declare.
func (d *decoder) checkPlacements(declare func(id string)) {
	var undeclared []Placement
	for _, app := range natural.All(d.bundle.Applications) {
		for i, p := range app.To {
			isUndeclared := p.Target == OnMachine && d.bundle.Machines[p.Name] == nil
			switch {
			case isUndeclared && declare != nil:
				d.bundle.Machines[p.Name] = &Machine{ID: p.Name, At: p.At}
				declare(p.Name)
			case isUndeclared:
				undeclared = append(undeclared, p)
				app.To[i] = Placement{At: p.At}
			case p.Beside() && !d.checkBeside(p):
				app.To[i] = Placement{At: p.At}
			}
		}
	}
	d.reportUndeclared(undeclared)
	d.checkMachinesUsed()
	d.breakCycles()
}

// checkBeside returns whether a placement beside another application can be kept.
func (d *decoder) checkBeside(p Placement) bool {
	if d.omitted[p.Name] || d.unknownCount[p.Name] {
		// That application's fault has been reported.
		return false
	}
	if d.bundle.Saas[p.Name] != nil {
		d.problems.Error(p.At, diag.ToNamesSaas{Placement: p.String()})
		return false
	}
	return true
}

// reportUndeclared reports placements on machines that the bundle lacks.
func (d *decoder) reportUndeclared(placements []Placement) {
	if d.draft.machinesMalformed {
		return
	}
	var replaced []string
	for _, p := range placements {
		if d.draft.replacedMachines[p.Name] {
			replaced = append(replaced, p.Name)
			continue
		}
		d.problems.Error(p.At, diag.ToNamesUndeclaredMachine{Placement: diag.Excerpt(p.String())})
	}
	if len(replaced) > 0 {
		d.problems.Error(d.draft.machinesAt, diag.OverlayDropsUsedMachines{Machines: diag.Shorten(natural.Sorted(replaced))})
	}
}

func (d *decoder) checkMachinesUsed() {
	if d.unreadablePlacement {
		return
	}
	for id, machine := range natural.All(d.bundle.Machines) {
		if !d.usedMachines[id] {
			d.problems.Error(machine.At, diag.UnusedBundleMachine{Machine: diag.Excerpt(id)})
		}
	}
}

// breakCycles reports and removes each placement that leads back to its own
// application.
func (d *decoder) breakCycles() {
	var path []string
	depth, done := map[string]int{}, map[string]bool{}
	var visit func(app *Application)
	visit = func(app *Application) {
		depth[app.Name] = len(path)
		path = append(path, app.Name)
		reported := map[string]bool{}
		for i, p := range app.To {
			host := d.bundle.Applications[p.Name]
			if !p.Beside() || host == nil || done[p.Name] {
				continue
			}
			start, onPath := depth[p.Name]
			if !onPath {
				visit(host)
				continue
			}
			if !reported[p.Name] {
				reported[p.Name] = true
				d.problems.Error(p.At, diag.ToCycle{Applications: diag.Shorten(path[start:])})
			}
			app.To[i] = Placement{At: p.At}
		}
		path = path[:len(path)-1]
		done[app.Name] = true
	}
	for name, app := range natural.All(d.bundle.Applications) {
		if !done[name] {
			visit(app)
		}
	}
}
