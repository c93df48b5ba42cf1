package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (p *Printer) mappings(l layout.Layout) {
	if len(l.Mappings) == 0 {
		return
	}
	p.heading("Bundle machines")
	rows := each(l.Mappings, func(m layout.MachineMapping) []string {
		return []string{m.ID, "->", target(m), strings.TrimSuffix(string(m.Reason)+": "+describeMapping(m), ": ")}
	})
	widths := columnWidths(rows)
	for i, m := range l.Mappings {
		p.row("  ", rows[i], widths)
		if p.Explain {
			p.candidates(m.Candidates)
		}
	}
	if p.Explain {
		p.linef(faint, "  waste = spare cores + spare memory / 4G + spare disk / 100G")
	}
}

func target(m layout.MachineMapping) string {
	switch {
	case m.Machine.ID != "":
		return m.Machine.String()
	case m.Reason == layout.New:
		return "new machine"
	}
	return "none"
}

func (p *Printer) candidates(candidates []layout.Candidate) {
	if len(candidates) == 0 {
		p.linef(faint, "       the model has no machines")
		return
	}
	rows := [][]string{{"candidate", "its units", "waste", "verdict"}}
	for _, c := range candidates {
		waste := "-"
		if c.Fits {
			waste = strconv.FormatFloat(c.Waste, 'f', 1, 64)
		}
		rows = append(rows, []string{c.Machine.String(), strconv.Itoa(c.Units), waste, cmp.Or(describeRejection(c), "chosen")})
	}
	p.table("       ", rows)
}

// host is a top-level machine and all that lands on it.
type host struct {
	// id is empty for a machine that does not exist yet.
	id, title string
	lines     []string
	// times counts the hosts that read just the same.
	times int
}

// landings prints each host with the units that will land on it.
func (p *Printer) landings(l layout.Layout) {
	if len(l.Units) == 0 {
		return
	}
	p.heading("New units")
	for _, h := range hostsOf(l) {
		if h.times > 1 {
			p.linef(plain, "  %s, %d times", h.title, h.times)
		} else {
			p.Line("  " + h.title)
		}
		for _, line := range h.lines {
			p.Line("    " + line)
		}
	}
}

func hostsOf(l layout.Layout) []*host {
	lines := landingLines(l)
	var live, future []*host
	byID := map[string]*host{}
	for _, d := range filter.Keep(l.Destinations, func(d layout.Destination) bool { return d.Host == 0 }) {
		if !d.Exists() {
			future = append(future, &host{title: futureTitle(d), lines: lines[d.ID], times: 1})
			continue
		}
		id := model.HostOf(d.Machine.ID)
		if byID[id] == nil {
			byID[id] = &host{id: id, title: "machine " + id}
			live = append(live, byID[id])
		}
		if d.Machine.ID == id {
			byID[id].title = "machine " + d.Machine.String()
		}
		byID[id].lines = append(byID[id].lines, lines[d.ID]...)
	}
	slices.SortFunc(live, func(a, b *host) int { return natural.Compare(a.id, b.id) })
	return append(live, foldAlike(future)...)
}

func foldAlike(hosts []*host) []*host {
	first := map[string]*host{}
	return slices.DeleteFunc(hosts, func(h *host) bool {
		text := h.title + "\n" + strings.Join(h.lines, "\n")
		if first[text] != nil {
			first[text].times++
			return true
		}
		first[text] = h
		return false
	})
}

func futureTitle(d layout.Destination) string {
	switch {
	case d.JujuMakes:
		return "a new machine made by Juju"
	case d.JujuPicks:
		return "a machine chosen by Juju"
	case d.Unresolved:
		return fmt.Sprintf("bundle machine %s, which has no machine", d.BundleMachine)
	}
	specification := strings.Join(filter.Without([]string{d.Base.DisplayString(), shortenSizes(d.Constraints.String()), d.Directive}, []string{""}), ", ")
	if d.BundleMachine != "" {
		return fmt.Sprintf("new machine for bundle machine %s (%s)", d.BundleMachine, specification)
	}
	return fmt.Sprintf("new machine (%s)", specification)
}

// landingLines returns a line for each new unit, under its destination. A host's
// own lines are followed by those of its new containers.
func landingLines(l layout.Layout) map[layout.DestinationID][]string {
	lines := map[layout.DestinationID][]string{}
	for _, u := range l.Units {
		lines[u.Destination] = append(lines[u.Destination], describeLanding(u, l.Destination(u.Destination)))
	}
	for _, d := range l.Destinations {
		if d.Host != 0 {
			lines[d.Host] = append(lines[d.Host], lines[d.ID]...)
		}
	}
	return lines
}

func describeLanding(u layout.Unit, d layout.Destination) string {
	line := u.Application
	switch {
	case model.ContainerOf(d.Machine.ID) != "":
		line += " in " + d.Machine.ID
	case d.Host != 0 && d.Application != u.Application:
		line += fmt.Sprintf(" in %s's container", d.Application)
	case d.Host != 0:
		line += fmt.Sprintf(" in a new %s container", d.Container)
		if cons := shortenSizes(d.Constraints.String()); cons != "" {
			line += " (" + cons + ")"
		}
	}
	if u.BesideUnit != "" {
		line += ", beside " + u.BesideUnit
	}
	return line
}
