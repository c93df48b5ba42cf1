package converge

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// expectedUnits returns how many units each of the job's applications should have.
func (job Job) expectedUnits() map[string]int {
	units := map[string]int{}
	for name, app := range job.Bundle.Applications {
		switch {
		case !job.Scope.Includes(name):
			continue
		case job.Quirks.UnitsIfPrincipal[name]:
			// Status does not show that an unrelated charm is a subordinate.
			units[name] = 0
		default:
			units[name] = app.Units.Value
		}
	}
	return units
}

// expectedRelations returns the relations that a deploy of the job would add, as the bundle writes them.
func (job Job) expectedRelations() []object.Relation {
	if job.NoRelations {
		return nil
	}
	var relations []object.Relation
	for _, r := range job.Bundle.Relations {
		if job.includes(r.Ends[0].Application) || job.includes(r.Ends[1].Application) {
			relations = append(relations, r.ID())
		}
	}
	return relations
}

// removedEarlier returns what an earlier run of the job may have removed, and is still dying.
func (job Job) removedEarlier(snapshot *model.Snapshot) []object.Object {
	var objects []object.Object
	for name, app := range natural.All(snapshot.Applications) {
		if app.Dying && job.mayHaveRemoved(snapshot, object.Application(name)) {
			objects = append(objects, object.Application(name))
			for _, u := range app.Units {
				objects = append(objects, object.Machine(u.Machine))
			}
		}
	}
	for name, saas := range natural.All(snapshot.Saas) {
		if saas.Dying && job.mayHaveRemoved(snapshot, object.Saas(name)) {
			objects = append(objects, object.Saas(name))
		}
	}
	return objects
}

func (job Job) mayHaveRemoved(snapshot *model.Snapshot, o object.Object) bool {
	switch {
	case !job.Scope.Includes(o.Name):
		return false
	case job.Remove:
		return job.Bundle.Applications[o.Name] != nil || job.Bundle.Saas[o.Name] != nil
	case !job.Prune || job.Name == "":
		return false
	}
	// The record forgets what was pruned, so all that can be told is that it is nobody else's.
	for name, deployment := range snapshot.Record.Deployments {
		if name != job.Name && slices.Contains(deployment.Objects(), o) {
			return false
		}
	}
	return true
}
