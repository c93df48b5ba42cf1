package testbed

import (
	"fmt"
	"strings"
)

// CloudBundle returns a bundle with the shape of a small OpenStack cloud: 26
// applications of 19 charms, 25 units, 58 relations, 3 machines and 19 containers.
func CloudBundle() string {
	b := newGenerator(3)
	var principals []string
	principal := func(name string, to ...string) {
		principals = append(principals, name)
		b.application(name, name, fmt.Sprintf("num_units: %d, to: [%s], options: {workers: 4, region: west}", len(to), strings.Join(to, ", ")))
	}
	for i := range 10 {
		principal(fmt.Sprint("service", i), fmt.Sprintf("'lxd:%d'", i%3))
	}
	for i := range 3 {
		principal(fmt.Sprint("cluster", i), "'lxd:0'", "'lxd:1'", "'lxd:2'")
	}
	for i := range 2 {
		principal(fmt.Sprint("metal", i), "'0'", "'1'", "'2'")
	}
	for i := range 8 {
		router := fmt.Sprint("router", i)
		b.application(router, "router", "num_units: 0")
		b.relate(router, principals[i], "juju-info")
		b.relate(router, "cluster0", "db")
	}
	for i := range 3 {
		plugin := fmt.Sprint("plugin", i)
		b.application(plugin, plugin, "num_units: 0")
		b.relate(plugin, principals[len(principals)-1-i], "juju-info")
	}
	// As in a real cloud, most relations meet at a few applications.
	for i, endpoint := range []string{"certificates", "identity", "queue"} {
		for _, other := range principals[i+1:] {
			b.relate(principals[i], other, endpoint)
		}
	}
	return b.String()
}

// LargeBundle returns a bundle whose applications share the units equally. The
// first is on the bundle's machines, the rest of the first half are in containers
// there, and the others have no placement.
func LargeBundle(units, applications int) string {
	each := units / applications
	b := newGenerator(each)
	slots := func(prefix string) string {
		to := make([]string, each)
		for i := range to {
			to[i] = fmt.Sprintf("'%s%d'", prefix, i)
		}
		return strings.Join(to, ", ")
	}
	for i := range applications {
		name, to := fmt.Sprint("app", i), ""
		if i == 0 {
			to = slots("")
		} else if i < applications/2 {
			to = slots("lxd:")
		}
		b.application(name, name, fmt.Sprintf("num_units: %d, to: [%s]", each, to))
		if i > 0 {
			b.relate("app0", name, "feed")
		}
	}
	return b.String()
}

// WideBundle returns a bundle of many applications, each with a charm of its own and
// one unit in a container. Each is related to the next few, until there are enough relations.
func WideBundle(applications, relations int) string {
	const perMachine = 10
	b := newGenerator((applications + perMachine - 1) / perMachine)
	for i := range applications {
		name := fmt.Sprint("app", i)
		b.application(name, name, fmt.Sprintf("num_units: 1, to: ['lxd:%d'], options: {workers: 4}", i/perMachine))
	}
	for i := range relations {
		from, distance := i%applications, 1+i/applications
		b.relate(fmt.Sprint("app", from), fmt.Sprint("app", (from+distance)%applications), fmt.Sprintf("feed%dx%d", distance, from))
	}
	return b.String()
}

// generator holds the lines of a bundle's sections.
type generator struct{ machines, applications, relations []string }

func newGenerator(machines int) *generator {
	b := &generator{}
	for id := range machines {
		b.machines = append(b.machines, fmt.Sprintf("  '%d': {}\n", id))
	}
	return b
}

func (b *generator) application(name, charm, fields string) {
	b.applications = append(b.applications,
		fmt.Sprintf("  %s: {charm: 'ch:%s', channel: 1/stable, annotations: {gui-x: '%d'}, %s}\n", name, charm, 100*len(b.applications), fields))
}

func (b *generator) relate(one, other, endpoint string) {
	b.relations = append(b.relations, fmt.Sprintf("  - ['%s:%s', '%s:%[2]s']\n", one, endpoint, other))
}

func (b *generator) String() string {
	return fmt.Sprintf("default-base: ubuntu@24.04\nmachines:\n%sapplications:\n%srelations:\n%s",
		strings.Join(b.machines, ""), strings.Join(b.applications, ""), strings.Join(b.relations, ""))
}
