package bundle

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (d *decoder) decodeMachines() {
	if d.bundle.Kubernetes.Value && len(d.draft.machines) > 0 {
		d.problems.Error(d.draft.machinesAt, diag.MachinesInKubernetesBundle{})
		return
	}
	for _, entry := range d.draft.machines {
		f := d.fields(entry.Value, machineKeys)
		machine := &Machine{
			ID:          entry.Key,
			At:          entry.At,
			Base:        d.base(f["base"], f["series"]),
			Constraints: d.constraints(f["constraints"]),
			Annotations: d.annotations(f["annotations"]),
		}
		if !names.IsValidMachine(entry.Key) || names.IsContainerMachine(entry.Key) {
			d.problems.Error(entry.At, diag.InvalidSectionName{Section: diag.MachineSection, Name: diag.Excerpt(entry.Key)})
			// A placement that names this ID is parsed as one beside an application.
			// It needs no second error.
			d.omitted[entry.Key] = d.draft.applications[entry.Key] == nil
			continue
		}
		d.bundle.Machines[entry.Key] = machine
	}
}

// constraints reads Juju's string, and the list and mapping that older bundles
// use. An empty string is stated: it clears the model's constraints.
func (d *decoder) constraints(n *yamltree.Node) Field[constraints.Value] {
	if n.IsNull() {
		return Field[constraints.Value]{}
	}
	words := []string{n.Text}
	for _, item := range n.Items {
		words = append(words, d.text(item, diag.ConstraintField))
	}
	for _, entry := range n.Entries {
		var values []string
		for _, item := range d.items(entry.Value, diag.ConstraintField) {
			values = append(values, d.text(item, diag.ConstraintField))
		}
		words = append(words, entry.Key+"="+strings.Join(values, ","))
	}
	value, err := constraints.Parse(strings.NewReplacer("\n", " ", "\t", " ").Replace(strings.Join(words, " ")))
	if err != nil {
		d.problems.Error(n.At, diag.UnreadableConstraints{Cause: diag.LongExcerpt(err.Error())})
		return Field[constraints.Value]{}
	}
	return Stated(value, n.At)
}

// checkImages refuses an image with no base, since Juju cannot tell which base
// the image holds.
func (d *decoder) checkImages() {
	check := func(c Field[constraints.Value], hasBase bool) {
		if c.Value.HasImageID() && !hasBase && !d.bundle.DefaultBase.Stated {
			d.problems.Error(c.At, diag.ImageWithoutBase{})
		}
	}
	for _, machine := range natural.All(d.bundle.Machines) {
		check(machine.Constraints, machine.Base.Stated)
	}
	for _, app := range natural.All(d.bundle.Applications) {
		// A placed unit takes the base of its machine.
		check(app.Constraints, app.Base.Stated || len(app.To) > 0)
	}
}
