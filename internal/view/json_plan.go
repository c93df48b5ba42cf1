package view

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// JSON prints a plan as one object.
func (p *Printer) JSON(of *plan.Plan) {
	t := of.Totals()
	p.encode(jsonPlan{
		jsonHeader:  header("plan"),
		Model:       of.Model.Name,
		Mappings:    each(of.Layout.Mappings, mappingJSON),
		Changes:     each(of.Changes, func(c plan.Change) jsonChange { return p.changeJSON(of.Layout, c) }),
		Stages:      stagesJSON(of.Stages),
		Differences: each(of.Differences, p.differenceJSON),
		Losses:      lossesJSON(of.Losses),
		Totals:      jsonTotals{len(of.Visible()), t.Machines, t.JujuPicks, t.Containers, t.Applications, t.Units, t.Relations},
		Problems:    each(wording.All(of.Problems), problemJSON),
		Unchecked:   of.Problems.Unchecked(),
	})
}

func mappingJSON(m layout.MachineMapping) jsonMapping {
	return jsonMapping{
		ID: m.ID, Machine: m.Machine.ID, Hostname: m.Machine.Name, Reason: m.Reason, Detail: describeMapping(m),
		Candidates: each(m.Candidates, func(c layout.Candidate) jsonCandidate {
			return jsonCandidate{c.Machine.ID, c.Units, c.Fits, c.Waste, describeRejection(c)}
		}),
	}
}

func (p *Printer) changeJSON(l layout.Layout, c plan.Change) jsonChange {
	kind := c.Action.Kind()
	j := jsonChange{
		ID: c.ID, Kind: kind, Description: describe(c.Action), Bookkeeping: kind.Bookkeeping(), Stage: c.Stage,
		Applications: plan.Touches(c.Action),
		After:        append([]plan.ChangeID{}, c.After...),
		Settings:     each(p.settingsOf(c.Action), settingJSON),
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
		j.Places = each(a.Destinations, func(id layout.DestinationID) jsonPlace { return placeJSON(l, id) })
	case plan.AddUnits:
		j.Places = each(a.Units, func(u layout.Unit) jsonPlace {
			place := placeJSON(l, u.Destination)
			place.Beside = u.BesideUnit
			return place
		})
	case plan.RunAction:
		j.Action = new(actionJSON(a))
	case plan.Remove:
		j.Removes = &jsonRemoval{a.What, a.Names()}
	}
	return j
}

func charmJSON(ch plan.Charm) *jsonCharm {
	j := &jsonCharm{Name: ch.Ref.Name, Local: ch.Ref.Local, Channel: ch.Ref.Channel.String(), Revision: ch.Ref.Revision, Arch: ch.Ref.Arch}
	if !ch.Base.Empty() {
		j.Base = ch.Base.DisplayString()
	}
	return j
}

func placeJSON(l layout.Layout, id layout.DestinationID) jsonPlace {
	d, top := l.Destination(id), l.Top(id)
	j := jsonPlace{BundleMachine: top.BundleMachine, Machine: cmp.Or(d.Machine.ID, top.Machine.ID), Chosen: top.JujuPicks}
	if d.ToMake() {
		j.Container, j.Base, j.Constraints = string(d.Container), d.Base.DisplayString(), d.Constraints.String()
	}
	return j
}

func (p *Printer) differenceJSON(d plan.Difference) jsonDifference {
	return jsonDifference{d.Kind, d.Subject.ID(), p.describeDifference(d), settingJSON(p.differenceSetting(d))}
}

func lossesJSON(losses plan.Losses) jsonLosses {
	storageID := func(s model.Storage) string { return s.ID }
	return jsonLosses{
		Machines:     each(losses.Machines, func(m plan.LostMachine) string { return m.Machine.ID }),
		Units:        append([]string{}, losses.Units...),
		Subordinates: append([]string{}, losses.Subordinates...),
		Relations:    each(losses.Relations, object.Relation.String),
		Destroyed:    each(losses.Destroyed, storageID),
		Detached:     each(losses.Detached, storageID),
		Consumers: each(losses.Consumers, func(c plan.LostConsumers) jsonConsumers {
			return jsonConsumers{What: c.Of.Kind, ID: c.Of.ID(), Relations: c.Use.Relations}
		}),
	}
}

func problemJSON(p wording.Problem) jsonProblem {
	return jsonProblem{p.Severity, p.At.File, p.At.Line, p.Message, p.Hint}
}

func settingJSON(s setting) jsonSetting {
	return jsonSetting{Name: s.Name, Old: s.Old, New: s.New, Masked: s.Masked}
}
