package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func checkCharm(in Input, app application) diag.List {
	var problems diag.List
	meta, spec := app.metadata().Meta, app.spec
	if meta.Subordinate && spec.Units.Value > 0 {
		problems.Errorf(spec.Units.At, "%s: charm %s is subordinate, and cannot have units of its own", app.name, app.choice.Name).
			Hintf("drop num_units and to, and relate it to a principal")
	}
	if meta.Subordinate && !spec.Constraints.Value.IsEmpty() {
		problems.Errorf(spec.Constraints.At, "%s: charm %s is subordinate, and cannot have constraints", app.name, app.choice.Name)
	}
	if app.live == nil && in.Model.Saas[app.name] != nil {
		problems.Errorf(spec.At, "%s: the model has a saas of that name", app.name)
	}
	if app.live != nil && !app.choice.Refresh {
		return problems
	}
	problems = append(problems, checkRefresh(in.Model, app)...)
	if app.live == nil {
		problems = append(problems, checkDeployable(in.Model, app)...)
	}
	needsKubernetes := len(meta.Containers) > 0 || slices.Contains(meta.Series, base.KubernetesSeries)
	if needsKubernetes && !in.Model.Kubernetes {
		problems.Errorf(spec.Charm.At, "%s: charm %s runs on Kubernetes, and %s is a machine model", app.name, app.choice.Name, in.Model.Name)
		return problems
	}
	if err := checkRequirements(in.Model, app.metadata()); err != nil && !in.Options.Force {
		problems.Errorf(spec.Charm.At, "%s: %v", app.name, err).Hintf("--force deploys it regardless")
	}
	return problems
}

// controllerCharm is deployed by Juju itself, and by nobody else.
const controllerCharm = "juju-controller"

// checkDeployable makes the controller's checks of a new application's charm that
// nothing waives.
func checkDeployable(s *model.Snapshot, app application) diag.List {
	var problems diag.List
	meta, at := app.metadata().Meta, app.spec.Charm.At
	if meta.Name == controllerCharm {
		problems.Errorf(at, "%s: only Juju itself can deploy charm %s", app.name, meta.Name)
	}
	if s.Version != version.Zero && meta.MinJujuVersion.Compare(s.Version) > 0 {
		problems.Errorf(at, "%s: charm %s needs Juju %s or later, and the model runs %s", app.name, meta.Name, meta.MinJujuVersion, s.Version)
	}
	for name, device := range natural.All(meta.Devices) {
		if stated := app.spec.Devices[name]; stated.Value.Count < device.CountMin {
			problems.Errorf(cmp.Or(stated.At, at), "%s: charm %s needs at least %d of device %s", app.name, meta.Name, device.CountMin, name).
				Hintf(`ask for them, as in: devices: {%s: "%d,%s"}`, name, device.CountMin, device.Type)
		}
	}
	for name, declared := range natural.All(meta.Storage) {
		if _, stated := app.spec.Storage[name]; declared.Shared && !stated {
			problems.Errorf(at, "%s: charm %s needs a directive for its shared storage %s", app.name, meta.Name, name)
		}
	}
	return problems
}

// checkRequirements makes the controller's checks that --force waives: what the
// charm assumes, and its LXD profile.
func checkRequirements(s *model.Snapshot, metadata *charms.Metadata) error {
	juju := charm.Feature{Name: "juju"}
	if s.Version != version.Zero {
		juju.Version = &s.Version
	}
	var features charm.FeatureSet
	features.Add(juju)
	if s.Kubernetes {
		features.Add(charm.Feature{Name: "k8s-api"})
	}
	if err := features.Satisfies(metadata.Meta.Assumes); err != nil || metadata.Profile == nil || s.Capabilities.NoLXDProfiles {
		return err
	}
	return metadata.Profile.ValidateConfigDevices()
}

func checkEndpoints(app application) diag.List {
	var problems diag.List
	check := func(at diag.Pos, endpoint string, known []string) {
		if endpoint != "" && !slices.Contains(known, endpoint) {
			problems.Errorf(at, "%s: charm %s has no endpoint %q", app.name, app.choice.Name, endpoint).Suggest(endpoint, known)
		}
	}
	bindable := app.metadata().Bindable()
	for endpoint, space := range natural.All(app.spec.Bindings) {
		check(space.At, endpoint, bindable)
	}
	for endpoint, exposure := range natural.All(app.spec.ExposedEndpoints) {
		check(exposure.At, endpoint, bindable)
	}
	for _, offer := range natural.All(app.spec.Offers) {
		for _, endpoint := range offer.Endpoints {
			check(offer.At, endpoint, app.metadata().Side(object.Endpoint{}).Names())
			if app.metadata().Meta.CombinedRelations()[endpoint].Scope == charm.ScopeContainer {
				problems.Errorf(offer.At, "offer %s: endpoint %s has container scope, and so cannot reach another model", offer.Name, endpoint)
			}
		}
	}
	return problems
}
