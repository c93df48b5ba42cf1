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
		problems.Error(spec.Units.At, diag.SubordinateWithUnits{Application: app.name, Charm: app.choice.Name})
	}
	if meta.Subordinate && !spec.Constraints.Value.IsEmpty() {
		problems.Error(spec.Constraints.At, diag.SubordinateWithConstraints{Application: app.name, Charm: app.choice.Name})
	}
	if app.live == nil && in.Model.Saas[app.name] != nil {
		problems.Error(spec.At, diag.NameTakenBySaas{Application: app.name})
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
		problems.Error(spec.Charm.At, diag.CharmNeedsKubernetes{Application: app.name, Charm: app.choice.Name, Model: in.Model.Name})
		return problems
	}
	needsVersion := meta.Assumes.ComparesVersionOf(charm.KubernetesAPI) || (meta.Deployment != nil && meta.Deployment.MinVersion != "")
	if needsVersion && in.Model.Kubernetes && in.Model.ClusterVersion == version.Zero {
		problems.Note(spec.Charm.At, diag.ClusterNotChecked{Application: app.name}).Unchecked = diag.Cluster
	}
	if err := checkRequirements(in.Model, app.metadata()); err != nil && !in.Options.Force {
		problems.Error(spec.Charm.At, diag.CharmRequirementUnmet{Application: app.name, Cause: err.Error()})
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
		problems.Error(at, diag.ControllerCharm{Application: app.name, Charm: meta.Name})
	}
	if s.Version != version.Zero && meta.MinJujuVersion.Compare(s.Version) > 0 {
		problems.Error(at, diag.CharmNeedsNewerJuju{Application: app.name, Charm: meta.Name, Needs: meta.MinJujuVersion, Has: s.Version})
	}
	for name, device := range natural.All(meta.Devices) {
		if stated := app.spec.Devices[name]; stated.Value.Count < device.CountMin {
			problems.Error(cmp.Or(stated.At, at), diag.CharmNeedsDevices{
				Application: app.name, Charm: meta.Name, Device: name, Type: string(device.Type), Min: device.CountMin,
			})
		}
	}
	return problems
}

// checkRequirements makes the controller's checks that --force waives: what the
// charm assumes, and its LXD profile.
func checkRequirements(s *model.Snapshot, metadata *charms.Metadata) error {
	var features charm.FeatureSet
	features.Add(charm.Feature{Name: "juju", Version: s.Version})
	if s.Kubernetes {
		features.Add(charm.Feature{Name: charm.KubernetesAPI, Version: s.ClusterVersion})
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
			problems.Error(at, app.undeclared(diag.CharmEndpoint, endpoint, known))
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
				problems.Error(offer.At, diag.ContainerEndpointOffered{Offer: offer.Name, Endpoint: endpoint})
			}
		}
	}
	return problems
}

// undeclared returns the reason for a name that is not among those of the application's charm.
func (a application) undeclared(part diag.CharmPart, name string, known []string) diag.Reason {
	return diag.UndeclaredByCharm{Application: a.name, Charm: a.choice.Name, Part: part, Unknown: diag.NotAmong(name, known)}
}
