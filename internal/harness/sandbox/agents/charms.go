package agents

import (
	"maps"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A watch numbers the changes to an application that its units must hear of.
type watch struct {
	configVersion, resourceVersion int

	options   state.Settings
	trusted   bool
	resources map[string]resourceContent

	// partition is nil unless a refresh is to be held.
	partition *partition
}

// resourceContent tells one content of a resource from another.
type resourceContent struct {
	revision int
	uploaded time.Time
}

// watchApplication counts a change of trust as one of the options. Assumed.
func (m *Model) watchApplication(app *state.Application) {
	w := m.watches[app]
	if w == nil {
		w = &watch{configVersion: 1}
		m.watches[app] = w
	}
	if trusted := app.Config["trust"] == true; trusted != w.trusted || !maps.Equal(w.options, app.Options) {
		w.options, w.trusted = maps.Clone(app.Options), trusted
		w.configVersion++
	}
	resources := map[string]resourceContent{}
	for name, resource := range app.Resources {
		resources[name] = resourceContent{resource.Revision, resource.Timestamp}
	}
	if !maps.Equal(w.resources, resources) {
		w.resources = resources
		w.resourceVersion++
	}
	w.noteRefresh(app)
}

// download records what the controller's charm downloader would. Until it has,
// "juju refresh" says that the deployment is incomplete.
func (r *round) download(app *state.Application) {
	if !r.available(app.Charm) {
		return
	}
	r.downloaded[app.Charm] = true
	if app.Origin.ID == "" {
		app.Origin.ID, app.Origin.Hash = app.Charm.ID, app.Charm.Hash
	}
}

// available reports whether agents can get a charm from the controller.
func (m *Model) available(ch *state.Charm) bool {
	return !m.withholding || m.downloaded[ch] || ch.ID == ""
}

// WithholdCharms stops the controller from downloading charms from Charmhub, or lets it.
func (m *Model) WithholdCharms(withhold bool) {
	m.Settle()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.withholding = withhold
	m.wakeIn(gather)
}

func (u *uniter) outdated() bool {
	behind := u.unit.Charm != u.unit.Application.Charm || u.resourceVersion != u.watch.resourceVersion
	return behind && !u.partitioned()
}

const resolverLoopError = "resolver loop error"

// tendCharm takes a new charm or resource. The agent fails while the controller lacks
// the charm, and then recovers. Seen on Juju. It needs no turn for this, so status stops
// naming the old charm before upgrade-charm has run. Read in Juju's source.
func (r *round) tendCharm(u *uniter) {
	unit, wanted := u.unit, u.unit.Application.Charm
	if !u.installed || u.upgradeDue || u.partitioned() || u.dueAction() != nil {
		return
	}
	failed := unit.Agent.Message == resolverLoopError && u.condition.Agent != state.Failed
	if !r.available(wanted) {
		if !failed {
			unit.Agent = state.NewStatus(state.Failed, resolverLoopError)
		}
		return
	}
	if !u.outdated() && !failed || unit.Charm != wanted && !r.due(changeCharm, unit.Name) {
		return
	}
	if failed {
		u.rest()
	}
	u.upgradeDue = u.outdated()
	unit.Charm, u.resourceVersion = wanted, u.watch.resourceVersion
	r.changed = true
}
