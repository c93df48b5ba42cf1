package placement

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// nameIndex finds machines by what an operator calls them.
type nameIndex struct {
	// byKey files each machine under the nameKey of every name that it has.
	byKey      map[string][]*model.Machine
	directives map[string]string
}

// nameKey is equal for any two spellings of one name.
func nameKey(name string) string {
	if strings.Trim(name, "0123456789.") == "" {
		// The first part of an IPv4 address would not tell machines apart.
		return name
	}
	short, _, _ := strings.Cut(name, ".")
	return strings.ToLower(short)
}

func indexNames(hosts []*model.Machine, directives map[string]string) nameIndex {
	index := nameIndex{byKey: map[string][]*model.Machine{}, directives: directives}
	add := func(m *model.Machine) {
		for _, name := range append([]string{m.Hostname, m.DisplayName, m.InstanceID, directives[m.ID]}, m.Addresses...) {
			key := nameKey(name)
			filed := index.byKey[key]
			if key != "" && (len(filed) == 0 || filed[len(filed)-1] != m) {
				index.byKey[key] = append(filed, m)
			}
		}
	}
	for _, host := range hosts {
		add(host)
		for _, container := range host.Containers {
			add(container)
		}
	}
	return index
}

// find returns the machines that go by a name, and apart from them the dying
// ones. On fixed hardware a dying machine often has its successor's name.
func (index nameIndex) find(name string) (alive, dying []*model.Machine) {
	var askedFor []*model.Machine
	for _, m := range index.byKey[nameKey(name)] {
		answers := m.Answers(name)
		if !answers && !sameHost(index.directives[m.ID], name) {
			continue
		}
		switch {
		case m.Dying:
			dying = append(dying, m)
		case answers:
			alive = append(alive, m)
		default:
			askedFor = append(askedFor, m)
		}
	}
	if len(alive) == 0 {
		// A pending machine has no name, except the one that it was asked for by.
		return askedFor, dying
	}
	return alive, dying
}

// A directive tells the cloud which machine to provide. It is a zone, with this
// prefix, or else the name of a MAAS host.
const zonePrefix = "zone="

func namesHost(directive string) bool {
	return directive != "" && !strings.HasPrefix(directive, zonePrefix)
}

// sameHost reports whether a directive asks for the host of this name.
func sameHost(directive, name string) bool {
	asked := model.Machine{Hostname: directive}
	return namesHost(directive) && asked.Answers(name)
}

// couldMeet reports whether m is, or may turn out to be, what a directive asks
// for. A pending machine has neither name nor zone, so it is judged by the
// directive that it was made with, if that is known.
func couldMeet(m *model.Machine, madeWith, directive string) bool {
	if directive == "" {
		return true
	}
	if zone, isZone := strings.CutPrefix(directive, zonePrefix); isZone {
		if provisioned(m) {
			return m.Zone() == zone
		}
		return madeWith == directive || !strings.HasPrefix(madeWith, zonePrefix)
	}
	if m.Answers(directive) || sameHost(madeWith, directive) {
		return true
	}
	return m.Name() == "" && madeWith == ""
}

// provisioned reports whether the cloud has provided the machine.
func provisioned(m *model.Machine) bool {
	return m.Hardware.Arch != nil
}
