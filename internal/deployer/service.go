package deployer

import (
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
)

var (
	// deployerKeys are those of a service that an application lacks. Files have
	// "local", but juju-deployer never read it.
	deployerKeys  = []string{"branch", "build", "charm_url", "force-machine", "local"}
	serviceSchema = bundle.ApplicationSchema(deployerKeys...)
)

// services returns the applications section that a stack of services makes.
func (t *translator) services(stack []*yamltree.Node) *yamltree.Node {
	merged := merge(stack)
	if merged.IsEmpty() || merged.Kind != yamltree.Mapping {
		return merged
	}
	defined := definitions(stack)
	var applications []yamltree.Entry
	// A service with no branch may use the checkout that another's is cloned to, so those go first.
	branches, others := filter.Split(merged.Entries, func(entry yamltree.Entry) bool { return hasAnyKey(entry.Value, "branch") })
	for _, entry := range slices.Concat(branches, others) {
		at, isDefined := defined[entry.Key]
		switch {
		case entry.Value.IsNull() && isDefined:
			t.removed[entry.Key] = true
			continue
		case entry.Value.IsNull():
			t.problems.Error(entry.At, diag.NullService{Service: entry.Key})
			t.rejected[entry.Key] = true
		case entry.Value.Kind == yamltree.Mapping, entry.Value.IsEmpty():
			entry.At = at
			entry.Value = t.service(entry)
		}
		applications = append(applications, entry)
	}
	return merged.With(applications)
}

// definitions returns where each service is first given a value.
func definitions(stack []*yamltree.Node) map[string]diag.Pos {
	defined := map[string]diag.Pos{}
	for _, services := range slices.Backward(stack) {
		for _, entry := range services.Entries {
			if !entry.Value.IsNull() {
				defined[entry.Key] = entry.At
			}
		}
	}
	return defined
}

func (t *translator) service(entry yamltree.Entry) *yamltree.Node {
	// A default takes the position of the service's name.
	name := &yamltree.Node{Kind: yamltree.Scalar, At: entry.At, Origin: entry.Value.Origin, Text: entry.Key}
	f := t.fields(entry.Value, serviceSchema)
	if !t.replacedByOverlay(name.Text, "charm") {
		t.translateCharm(name, f)
	}
	t.translateUnits(name, f)
	f["options"] = t.findIncludes(f["options"])
	for _, key := range deployerKeys {
		delete(f, key)
	}
	return f.mapping(name)
}

// replacedByOverlay reports whether an overlay in the bundle format removes a
// service or sets one of some keys, so that the target's value does not matter.
func (t *translator) replacedByOverlay(service string, keys ...string) bool {
	return slices.ContainsFunc(t.overlaid[service], func(upper *yamltree.Node) bool {
		return upper.IsNull() || hasAnyKey(upper, keys...)
	})
}

// translateUnits sets num_units and "to".
func (t *translator) translateUnits(name *yamltree.Node, f fields) {
	if f["num_units"].IsEmpty() && f["scale"].IsEmpty() {
		f["num_units"] = name.WithText("1")
	}
	if forced := f["force-machine"]; f["to"].IsEmpty() {
		f["to"] = forced
	} else if !forced.IsEmpty() {
		t.problems.Warn(forced.At, diag.ForceMachineIgnored{To: f["to"].At})
	}
	resized := t.replacedByOverlay(name.Text, "num_units", "scale")
	t.countedByTarget[name.Text] = !resized
	if f["to"].IsEmpty() || t.replacedByOverlay(name.Text, "to") {
		return
	}
	var to []*yamltree.Node
	for i, entry := range f["to"].List() {
		to = append(to, t.placement(bundle.JoinColon(entry), i))
	}
	if !resized && f["num_units"] != nil {
		to = t.dropSurplusPlacements(name.Text, to, f["num_units"])
	}
	f["to"] = f["to"].WithItems(to...)
}

// dropSurplusPlacements only warns of entries that no unit takes, since a target
// often lowers num_units and inherits the longer list.
func (t *translator) dropSurplusPlacements(service string, to []*yamltree.Node, numUnits *yamltree.Node) []*yamltree.Node {
	units, err := bundle.ParseCount(text(numUnits))
	if err != nil || len(to) <= units {
		return to
	}
	t.problems.Warn(to[units].At, diag.ServicePlacementsIgnored{Service: service, Units: units, Placements: len(to)})
	return to[:units]
}

// placement returns the entry at an index of "to". A bare application means its
// unit of that index, and spelling this out also stops the entry from being
// repeated to fill a short list.
func (t *translator) placement(n *yamltree.Node, index int) *yamltree.Node {
	p, err := bundle.ParsePlacement(text(n))
	if err != nil {
		// bundle.Decode reports it.
		return n
	}
	if p.Target == bundle.BesideApplication {
		return n.WithText(text(n) + "=" + strconv.Itoa(index))
	}
	if p.Container != "" && (p.Target == bundle.OnHost || p.Target == bundle.InZone) {
		t.problems.Warn(n.At, diag.ServiceGainsContainer{Placement: text(n)})
	}
	return n
}
