package agents

import (
	"fmt"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/network"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/state"
)

func (r *round) tendApplications() {
	for _, app := range r.applications {
		if app.Life() == state.Alive {
			r.download(app)
		}
		if r.kubernetes {
			r.scale(app)
		}
	}
}

// download records what the controller's charm downloader would. Until it
// has, "juju refresh" says that the deployment is incomplete.
func (r *round) download(app *state.Application) {
	if origin := app.CharmOrigin(); origin == nil || origin.ID != "" && origin.Hash != "" {
		return
	}
	raw, _ := app.CharmURL()
	url, err := charm.ParseURL(valueOf(raw))
	if !r.ok(err) || !charm.CharmHub.Matches(url.Schema) {
		return
	}
	if id, hash, ok := r.charms.Identify(url.Name, url.Revision); ok {
		r.did(app.SetDownloadedIDAndHash(id, hash))
	}
}

// scale adds and removes a Kubernetes application's units as a stateful set
// does pods: they are always numbered from zero, with no gaps.
func (r *round) scale(app *state.Application) {
	if app.Life() != state.Alive {
		r.releaseCluster(app)
		return
	}
	// The application is newer than the round's list of units, and may have
	// come with some.
	units, err := app.AllUnits()
	if !r.ok(err) {
		return
	}
	present := map[int]bool{}
	for _, unit := range units {
		number := unit.UnitTag().Number()
		present[number] = true
		if number >= app.GetScale() && unit.Life() == state.Alive && r.due(stopPod, unit.Name()) {
			r.did(unit.Destroy())
		}
	}
	for number := range app.GetScale() {
		if !present[number] {
			_, err := app.AddUnit(state.AddUnitParams{UnitName: new(fmt.Sprintf("%s/%d", app.Name(), number))})
			r.did(err)
		}
	}
}

// releaseCluster tells Juju that a departing application has left nothing in
// the cluster, which Juju waits to hear.
func (r *round) releaseCluster(app *state.Application) {
	if app.UnitCount() > 0 {
		return
	}
	before, err := r.queuedCleanups()
	if r.ok(err) && r.ok(app.ClearResources()) {
		after, err := r.queuedCleanups()
		r.changed = r.ok(err) && after != before || r.changed
	}
}

func (m *Model) startPod(unit *state.Unit) error {
	app, err := unit.Application()
	if err != nil {
		return err
	}
	if unit.UnitTag().Number() == 0 {
		service := network.NewSpaceAddress(m.newAddress(), network.WithScope(network.ScopeCloudLocal))
		if err := app.UpdateCloudService(app.Name(), []network.SpaceAddress{service}); err != nil {
			return err
		}
		if err := app.SetOperatorStatus(status.StatusInfo{Status: status.Active}); err != nil {
			return err
		}
	}
	// A pod has no machine to take its version from, and an export needs one.
	if err := unit.SetAgentVersion(agentVersion("")); err != nil {
		return err
	}
	// Juju takes saved state as the sign that a pod's agent has run, and will
	// not remove an idle unit that has none.
	saved := state.NewUnitState()
	saved.SetUniterState("started: true")
	if err := unit.SetState(saved, state.UnitStateSizeLimits{}); err != nil {
		return err
	}
	return m.st.ApplyOperation(unit.UpdateOperation(state.UnitUpdateProperties{
		ProviderId:           new(strings.ReplaceAll(unit.Name(), "/", "-")),
		Address:              new(m.newAddress()),
		CloudContainerStatus: &status.StatusInfo{Status: status.Running},
	}))
}
