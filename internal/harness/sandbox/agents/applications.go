package agents

import "github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"

func (r *round) tendApplications() {
	for _, app := range state.Sorted(r.state.Applications) {
		r.watchApplication(app)
		if app.Life == state.Alive {
			r.download(app)
			r.scale(app)
		}
		for _, unit := range app.Units {
			r.tendUnit(unit)
		}
		r.tendLeader(app)
		if r.state.RemoveApplication(app) {
			delete(r.watches, app)
			r.changed = true
		}
	}
}

// scale adds and removes a Kubernetes application's units as a stateful set does
// pods: they are always numbered from zero, with no gaps. A subordinate has no scale (assumed).
func (r *round) scale(app *state.Application) {
	if !r.state.Kubernetes() || app.Subordinate() {
		return
	}
	present := map[int]bool{}
	for _, unit := range app.Units {
		present[unit.Number] = true
		if unit.Number >= app.Scale && unit.Life == state.Alive && r.due(stopPod, unit.Name) {
			r.state.DestroyUnit(unit, state.Removal{})
			r.changed = true
		}
	}
	for number := range app.Scale {
		if !present[number] {
			r.state.AddPod(app, number)
			r.changed = true
		}
	}
}

// tendStorage attaches storage once its host is there.
func (r *round) tendStorage() {
	for _, storage := range r.state.Storage {
		if storage.Status.Value != state.Pending || !storage.Placed() || storage.Stuck {
			continue
		}
		if host := storage.Host(); host == nil || host.Started() {
			storage.Status = state.NewStatus(state.Attached, "")
		}
	}
}
