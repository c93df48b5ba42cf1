package jujucli

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (s *fullStatus) isKubernetes() bool { return s.Model.Type == "caas" }

func (s *fullStatus) timestamp() string { return s.Timestamp.Local().Format("15:04:05Z07:00") }

func (s *fullStatus) modelTable(controller string) table {
	const slaColumn = 4
	m := s.Model
	t := table{
		{"Model", "Controller", "Cloud/Region", "Version", "SLA", "Timestamp"},
		{m.Name, controller, path.Join(tagID(m.CloudTag), m.Region), m.Version, m.SLA, s.timestamp()},
	}
	if m.SLA == "" {
		return t.without(slaColumn)
	}
	return t
}

func (s *fullStatus) saasTable() table {
	t := table{{"SAAS", "Status", "Store", "URL"}}
	for _, name := range sortedKeys(s.RemoteApplications) {
		saas := s.RemoteApplications[name]
		controller, url := splitModel(saas.URL)
		t.add(name, saas.Status.Status, cmp.Or(controller, "local"), url)
	}
	return t
}

func (s *fullStatus) applicationTable() table {
	const addressColumn = 7
	t := table{{"App", "Version", "Status", "Scale", "Charm", "Channel", "Rev", "Address", "Exposed", "Message"}}
	units := s.units()
	for _, name := range sortedKeys(s.Applications) {
		app := s.Applications[name]
		exposed := "no"
		if app.Exposed {
			exposed = "yes"
		}
		t.add(name, app.WorkloadVersion, app.Status.Status, s.scale(name, units), app.Charm.Name, app.Channel,
			strconv.Itoa(app.Charm.Revision), app.Address, exposed, app.Status.Info)
	}
	if !s.isKubernetes() {
		return t.without(addressColumn)
	}
	return t
}

// scale is how many units an application is meant to have, as in "3". While some of
// their agents are not up, it is as in "2/3".
func (s *fullStatus) scale(app string, units []listedUnit) string {
	var up, wanted int
	for _, u := range units {
		if path.Dir(u.name) != app {
			continue
		}
		wanted++
		if slices.Contains([]string{"executing", "idle", "running"}, u.Agent.Status) {
			up++
		}
	}
	if s.isKubernetes() {
		wanted = s.Applications[app].Scale
	}
	if up == wanted {
		return strconv.Itoa(wanted)
	}
	return fmt.Sprintf("%d/%d", up, wanted)
}

type listedUnit struct {
	unitStatus
	name, indent string
}

// units lists the principal units in order, each followed by its subordinates.
func (s *fullStatus) units() []listedUnit {
	principals := map[string]unitStatus{}
	for _, app := range s.Applications {
		maps.Copy(principals, app.Units)
	}
	var units []listedUnit
	for _, name := range sortedKeys(principals) {
		principal := principals[name]
		units = append(units, listedUnit{principal, name, ""})
		for _, name := range sortedKeys(principal.Subordinates) {
			units = append(units, listedUnit{principal.Subordinates[name], name, "  "})
		}
	}
	return units
}

func (s *fullStatus) unitTable() table {
	const machineColumn, addressColumn = 3, 4
	t := table{{"Unit", "Workload", "Agent", "Machine", "Public address", "Ports", "Message"}}
	for _, u := range s.units() {
		name := u.indent + u.name
		if u.Leader {
			name += "*"
		}
		address := cmp.Or(u.Address, u.PublicAddress)
		t.add(name, u.Workload.Status, u.Agent.Status, u.Machine, address, strings.Join(u.Ports, ","), u.Workload.Info)
	}
	if s.isKubernetes() {
		t[0][addressColumn] = "Address"
		return t.without(machineColumn)
	}
	return t
}

func (s *fullStatus) machineTable() table {
	t := table{{"Machine", "State", "Address", "Inst id", "Base", "AZ", "Message"}}
	t.addMachines(s.Machines)
	return t
}

func (t *table) addMachines(machines map[string]machineStatus) {
	for _, id := range sortedKeys(machines) {
		m := machines[id]
		message := m.Instance.Info
		if m.Modification.Status == "error" {
			message = m.Modification.Info
		}
		instance := cmp.Or(m.DisplayName, m.InstanceID)
		t.add(id, m.Agent.Status, m.DNSName, instance, m.Base.String(), m.hardware("availability-zone"), message)
		t.addMachines(m.Containers)
	}
}

// hardware returns one of the things that a machine reports, such as its arch.
func (m machineStatus) hardware(key string) string {
	match := regexp.MustCompile(`(?:^| )` + key + `=(?:"([^"]*)"|(\S*))`).FindStringSubmatch(m.Hardware)
	if match == nil {
		return ""
	}
	return match[1] + match[2]
}

func (s *fullStatus) offerTable() table {
	t := table{{"Offer", "Application", "Charm", "Rev", "Connected", "Endpoint", "Interface", "Role"}}
	for _, name := range sortedKeys(s.Offers) {
		o := s.Offers[name]
		offer := []string{name, o.Application, o.Charm.Name, strconv.Itoa(o.Charm.Revision), fmt.Sprintf("%d/%d", o.Active, o.Total)}
		for _, name := range sortedKeys(o.Endpoints) {
			t.add(slices.Concat(offer, []string{name, o.Endpoints[name].Interface, o.Endpoints[name].Role})...)
			clear(offer) // Only an offer's first row names it.
		}
	}
	return t
}

func (s *fullStatus) relationTable() table {
	t := table{{"Integration provider", "Requirer", "Interface", "Type", "Message"}}
	for _, r := range s.Relations {
		provider, requirer := r.ends()
		kind := "regular"
		if r.Scope == "container" {
			kind = "subordinate"
		} else if provider == requirer {
			kind = "peer"
		}
		var message string
		if r.Status.Status != "joined" {
			message = strings.TrimSuffix(r.Status.Status+" - "+r.Status.Info, " - ")
		}
		t.add(provider.String(), requirer.String(), r.Interface, kind, message)
	}
	slices.SortFunc(t[1:], slices.Compare)
	return t
}
