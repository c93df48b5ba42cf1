package view

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// The types of this file are a public interface, described in docs/scripting.md.
// A field may be added. None may be renamed or removed, or change its meaning.
const jsonVersion = 1

type jsonHeader struct {
	Version int    `json:"version"`
	Event   string `json:"event"`
}

func header(event string) jsonHeader { return jsonHeader{jsonVersion, event} }

type jsonPlan struct {
	jsonHeader
	Model       string           `json:"model"`
	Bindings    []jsonBinding    `json:"bindings"`
	Changes     []jsonChange     `json:"changes"`
	Differences []jsonDifference `json:"differences"`
	Losses      jsonLosses       `json:"losses"`
	Totals      jsonTotals       `json:"totals"`
	Problems    []jsonProblem    `json:"problems"`
}

type jsonBinding struct {
	ID         string           `json:"id"`
	Machine    string           `json:"machine,omitempty"`
	Hostname   string           `json:"hostname,omitempty"`
	Reason     placement.Reason `json:"reason"`
	Detail     string           `json:"detail,omitempty"`
	Candidates []jsonCandidate  `json:"candidates,omitempty"`
}

type jsonCandidate struct {
	Machine string  `json:"machine"`
	Units   int     `json:"units"`
	Fits    bool    `json:"fits"`
	Waste   float64 `json:"waste"`
	Lost    string  `json:"lost,omitempty"`
}

type jsonChange struct {
	ID           int           `json:"id"`
	Kind         plan.Kind     `json:"kind"`
	Description  string        `json:"description"`
	Bookkeeping  bool          `json:"bookkeeping,omitempty"`
	Applications []string      `json:"applications,omitempty"`
	After        []int         `json:"after"`
	Charm        *jsonCharm    `json:"charm,omitempty"`
	Settings     []jsonSetting `json:"settings,omitempty"`
	Places       []jsonPlace   `json:"places,omitempty"`
	Removes      *jsonRemoval  `json:"removes,omitempty"`
}

type jsonCharm struct {
	Name     string `json:"name"`
	Local    bool   `json:"local,omitempty"`
	Channel  string `json:"channel,omitempty"`
	Revision int    `json:"revision"`
	Base     string `json:"base,omitempty"`
	Arch     string `json:"arch,omitempty"`
}

type jsonSetting struct {
	Name   string `json:"name"`
	Old    string `json:"old"`
	New    string `json:"new"`
	Secret bool   `json:"masked,omitempty"`
}

// jsonPlace is where one unit lands, or one machine or container is made.
type jsonPlace struct {
	BundleMachine string `json:"bundle-machine,omitempty"`
	Machine       string `json:"machine,omitempty"`
	Chosen        bool   `json:"chosen-by-juju,omitempty"`
	Container     string `json:"new-container,omitempty"`
	Base          string `json:"base,omitempty"`
	Constraints   string `json:"constraints,omitempty"`
	Beside        string `json:"beside,omitempty"`
}

type jsonRemoval struct {
	What  plan.Removable `json:"what"`
	Names []string       `json:"names"`
}

type jsonDifference struct {
	Kind        plan.DifferenceKind `json:"kind"`
	Subject     string              `json:"subject"`
	Description string              `json:"description"`
	jsonSetting
}

type jsonLosses struct {
	Machines     []string `json:"machines"`
	Subordinates []string `json:"subordinates"`
	Relations    []string `json:"relations"`
	Destroyed    []string `json:"destroyed-storage"`
	Detached     []string `json:"detached-storage"`
}

type jsonTotals struct {
	Changes      int `json:"changes"`
	Machines     int `json:"new-machines"`
	Chosen       int `json:"chosen-by-juju"`
	Containers   int `json:"containers"`
	Applications int `json:"applications"`
	Units        int `json:"units"`
	Relations    int `json:"relations"`
}

type jsonProblem struct {
	Severity diag.Severity `json:"severity"`
	File     string        `json:"file,omitempty"`
	Line     int           `json:"line,omitempty"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint,omitempty"`
}

type jsonProgress struct {
	jsonHeader
	ID          int       `json:"id"`
	Kind        plan.Kind `json:"kind"`
	Description string    `json:"description"`
	State       string    `json:"state"`
	Made        []string  `json:"made,omitempty"`
	Error       string    `json:"error,omitempty"`
}

type jsonWaiting struct {
	jsonHeader
	For []string `json:"for"`
}

type jsonNote struct {
	jsonHeader
	Message string `json:"message"`
}

type jsonOutcome struct {
	jsonHeader
	Outcome  Outcome       `json:"outcome"`
	Error    string        `json:"error,omitempty"`
	Bindings []jsonBinding `json:"bindings"`
	Changes  counts        `json:"changes"`
	Problems []jsonProblem `json:"problems"`
}

// encode writes a value on one line.
func (p *Printer) encode(value any) {
	text, _ := json.Marshal(value) // The types above always encode.
	// JSON lets through some characters that a terminal would obey.
	p.write(escape(string(text), unsafe, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }) + "\n")
}

// each converts a list. The result is never nil, so that it encodes as [].
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// JSON prints a plan as one object.
func (p *Printer) JSON(of *plan.Plan) {
	t := of.Totals()
	storageID := func(s model.Storage) string { return s.ID }
	p.encode(jsonPlan{
		jsonHeader: header("plan"),
		Model:      of.Model.Name,
		Bindings:   each(of.Layout.Bindings, bindingJSON),
		Changes:    each(of.Changes, p.changeJSON),
		Differences: each(of.Differences, func(d plan.Difference) jsonDifference {
			return jsonDifference{d.Kind, d.Subject, p.describeDifference(d), p.settingJSON(d.Setting)}
		}),
		Losses: jsonLosses{
			Machines:     each(of.Losses.Machines, func(m plan.LostMachine) string { return m.ID }),
			Subordinates: append([]string{}, of.Losses.Subordinates...),
			Relations:    append([]string{}, of.Losses.Relations...),
			Destroyed:    each(of.Losses.Destroyed, storageID),
			Detached:     each(of.Losses.Detached, storageID),
		},
		Totals:   jsonTotals{len(of.Visible()), t.Machines, t.Chosen, t.Containers, t.Applications, t.Units, t.Relations},
		Problems: each(of.Problems, problemJSON),
	})
}

func bindingJSON(b *placement.Binding) jsonBinding {
	j := jsonBinding{ID: b.ID, Reason: b.Reason, Detail: b.Detail}
	if b.Machine != nil {
		j.Machine, j.Hostname = b.Machine.ID, b.Machine.Name()
	}
	j.Candidates = each(b.Candidates, func(c placement.Candidate) jsonCandidate {
		return jsonCandidate{c.Machine.ID, c.Units, c.Fits, c.Waste, c.Lost}
	})
	return j
}

func (p *Printer) changeJSON(c *plan.Change) jsonChange {
	kind := c.Action.Kind()
	j := jsonChange{
		ID: c.ID, Kind: kind, Description: describe(c.Action), Bookkeeping: kind.Bookkeeping(),
		Applications: plan.Touches(c.Action),
		After:        each(c.After, func(before *plan.Change) int { return before.ID }),
		Settings:     each(settingsOf(c.Action), p.settingJSON),
	}
	switch a := c.Action.(type) {
	case plan.Deploy:
		j.Charm = charmJSON(a.Charm)
	case plan.Refresh:
		j.Charm = charmJSON(a.Charm)
	case plan.Annotate:
		if a.Application != "" {
			j.Applications = []string{a.Application}
		}
	case plan.AddMachines:
		j.Places = each(a.Sites, placeJSON)
	case plan.AddUnits:
		j.Places = each(a.Units, func(u *placement.Unit) jsonPlace {
			place := placeJSON(u.Site)
			place.Beside = u.Beside
			return place
		})
	case plan.Remove:
		j.Removes = &jsonRemoval{a.What, a.Names}
	}
	return j
}

func charmJSON(ch charms.Charm) *jsonCharm {
	j := &jsonCharm{Name: ch.Name, Local: ch.Local, Channel: ch.Channel.String(), Revision: ch.Revision, Arch: ch.Arch}
	if !ch.Base.Empty() {
		j.Base = ch.Base.DisplayString()
	}
	return j
}

func (p *Printer) settingJSON(s plan.Setting) jsonSetting {
	return jsonSetting(p.masked(s))
}

func placeJSON(site *placement.Site) jsonPlace {
	top := site.Top()
	j := jsonPlace{Chosen: top.Chosen}
	if top.Binding != nil {
		j.BundleMachine = top.Binding.ID
	}
	if m := cmp.Or(site.Machine, top.Machine); m != nil {
		j.Machine = m.ID
	}
	if site.ToMake() {
		j.Container, j.Base, j.Constraints = string(site.Container), site.Base.DisplayString(), site.Constraints.String()
	}
	return j
}

func problemJSON(p *diag.Problem) jsonProblem {
	return jsonProblem{p.Severity, p.At.File, p.At.Line, p.Message, p.Hint}
}
