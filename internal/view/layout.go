package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

func (p *Printer) bindings(layout *placement.Layout) {
	if len(layout.Bindings) == 0 {
		return
	}
	p.heading("Bundle machines")
	rows := make([][]string, len(layout.Bindings))
	for i, b := range layout.Bindings {
		rows[i] = []string{b.ID, "->", target(b), strings.TrimSuffix(string(b.Reason)+": "+b.Detail, ": ")}
	}
	widths := columnWidths(rows)
	for i, b := range layout.Bindings {
		if p.row("  ", rows[i], widths); p.Explain {
			p.candidates(b.Candidates)
		}
	}
}

func target(b *placement.Binding) string {
	switch {
	case b.Machine != nil:
		return b.Machine.String()
	case b.Reason == placement.New:
		return "new machine"
	}
	return "none"
}

func (p *Printer) candidates(candidates []placement.Candidate) {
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
		rows = append(rows, []string{c.Machine.String(), strconv.Itoa(c.Units), waste, cmp.Or(c.Lost, "chosen")})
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
func (p *Printer) landings(layout *placement.Layout) {
	if len(layout.Units) == 0 {
		return
	}
	p.heading("New units")
	for _, h := range hostsOf(layout) {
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

func hostsOf(layout *placement.Layout) []*host {
	var live, future []*host
	byID := map[string]*host{}
	for _, site := range layout.Sites {
		switch {
		case site.Host != nil:
		case site.Machine == nil:
			future = append(future, &host{title: futureTitle(site), lines: landingsAt(site), times: 1})
		default:
			id := model.HostOf(site.Machine.ID)
			if byID[id] == nil {
				byID[id] = &host{id: id, title: "machine " + id}
				live = append(live, byID[id])
			}
			if site.Machine.ID == id {
				byID[id].title = "machine " + site.Machine.String()
			}
			byID[id].lines = append(byID[id].lines, landingsAt(site)...)
		}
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

func futureTitle(site *placement.Site) string {
	switch {
	case site.Chosen:
		return "a machine chosen by Juju"
	case site.Binding != nil:
		return fmt.Sprintf("new machine for bundle machine %s (%s)", site.Binding.ID, specification(site))
	}
	return fmt.Sprintf("new machine (%s)", specification(site))
}

func specification(site *placement.Site) string {
	parts := []string{site.Base.DisplayString(), site.Constraints.String(), site.Directive}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func landingsAt(site *placement.Site) []string {
	var lines []string
	for _, u := range site.Units {
		line := u.Application
		switch {
		case site.Machine != nil && model.ContainerOf(site.Machine.ID) != "":
			line += " in " + site.Machine.ID
		case site.Host != nil:
			line += fmt.Sprintf(" in a new %s container", site.Container)
			if cons := site.Constraints.String(); cons != "" {
				line += " (" + cons + ")"
			}
		}
		if u.Beside != "" {
			line += ", beside " + u.Beside
		}
		lines = append(lines, line)
	}
	for _, container := range site.Containers {
		lines = append(lines, landingsAt(container)...)
	}
	return lines
}
