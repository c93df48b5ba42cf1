package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

const serviceTypeOption = "kubernetes-service-type"

// serviceTypes are Juju's names, which are not those of Kubernetes.
var serviceTypes = []string{"cluster", "loadbalancer", "external", "omit"}

// notForPods lists the constraints that a Kubernetes model refuses.
var notForPods = []string{
	constraints.AllocatePublicIP, constraints.Container, constraints.Cores, constraints.ImageID,
	constraints.InstanceType, constraints.Spaces, constraints.VirtType,
}

// checkKubernetes finds what a Kubernetes model would refuse, or could never start.
func checkKubernetes(in Input, app application) diag.List {
	s := in.Model
	if !s.Kubernetes {
		return nil
	}
	problems := slices.Concat(checkImages(app), checkScalable(in.Options, app))
	if app.live != nil {
		// Juju makes the other checks only of a new application.
		return problems
	}
	problems = slices.Concat(problems, checkPodConstraints(s, app), checkServiceType(app))
	if app.metadata() == nil {
		return problems
	}
	return slices.Concat(problems, checkClaims(s.Pools, app), checkPodSpec(s, app))
}

// checkClaims checks the storage of a new application.
func checkClaims(pools model.Pools, app application) diag.List {
	var problems diag.List
	for name, declared := range natural.All(app.metadata().Meta.Storage) {
		stated := app.spec.Storage[name]
		classless := diag.NoWorkloadStorage{Storage: diag.ApplicationStorage{Application: app.name, Name: name}}
		switch {
		case declared.Type == charm.StorageBlock:
			problems.Error(app.spec.Charm.At, diag.BlockStorageOnKubernetes{Application: app.name, Charm: app.choice.Name, Storage: name})
		case !pools.NoWorkloadStorage || stated.Value.Pool != "":
			continue
		case stated.Stated:
			problems.Error(stated.At, classless)
		case declared.CountMin > 0:
			// Juju accepts this, and the cluster may have a default class.
			problems.Warn(app.spec.At, classless)
		}
	}
	return problems
}

// firstWithoutOperatorStorage is the least min-juju-version that spares a pod-spec charm's operator a volume.
var firstWithoutOperatorStorage = version.Number{Major: 2, Minor: 8}

// checkPodSpec checks what only the older kind of Kubernetes charm asks for.
func checkPodSpec(s *model.Snapshot, app application) diag.List {
	var problems diag.List
	meta, at := app.metadata().Meta, app.spec.Charm.At
	if isPodSpec(app.metadata()) && s.Pools.NoOperatorStorage && meta.MinJujuVersion.Compare(firstWithoutOperatorStorage) < 0 {
		problems.Error(at, diag.NoOperatorStorage{Application: app.name, Charm: meta.Name})
	}
	if meta.Deployment == nil || s.ClusterVersion == version.Zero {
		return problems
	}
	if needs, err := version.ParseLoose(meta.Deployment.MinVersion); err == nil && needs.Compare(s.ClusterVersion) > 0 {
		problems.Error(at, diag.CharmNeedsNewerKubernetes{Application: app.name, Charm: meta.Name, Needs: needs, Has: s.ClusterVersion})
	}
	return problems
}

// checkScalable refuses to scale a live application that Kubernetes sizes by itself.
func checkScalable(options Options, app application) diag.List {
	scales := app.lacksPods() || (options.Prune && app.hasSurplusPods())
	if !scales || app.metadata() == nil {
		return nil
	}
	var problems diag.List
	if d := app.metadata().Meta.Deployment; d != nil && (d.DeploymentType == "daemon" || d.DeploymentMode == "operator") {
		problems.Error(app.spec.Units.At, diag.NotScalable{Application: app.name, Charm: app.choice.Name})
	}
	return problems
}

// checkImages refuses an image that neither the bundle nor a channel supplies. Juju
// would accept that, and the pods would wait for ever.
func checkImages(app application) diag.List {
	var problems diag.List
	for _, r := range neededResources(app) {
		_, stated := app.spec.Resources[r.Meta.Name]
		if r.Meta.Type == charm.TypeContainerImage && r.Revision == charms.AnyRevision && !stated {
			problems.Error(app.spec.Charm.At, diag.MissingContainerImage{Application: app.name, Charm: app.choice.Name, Resource: r.Meta.Name})
		}
	}
	return problems
}

// checkPodConstraints passes over those of the model, as Juju does, unless the application is to get them.
func checkPodConstraints(s *model.Snapshot, app application) diag.List {
	cons, own := s.Deployed(app.spec.Constraints.Value), app.spec.Constraints.Value.Keys()
	unsupported := filter.Keep(cons.Keys(), func(key string) bool { return slices.Contains(notForPods, key) })

	var problems diag.List
	at := cmp.Or(app.spec.Constraints.At, app.spec.At)
	for _, name := range natural.Sorted(unsupported) {
		problems.Error(at, diag.UnsupportedPodConstraint{Application: app.name, Constraint: name, OfModel: !slices.Contains(own, name)})
	}
	if cons.Tags == nil {
		return problems
	}
	for _, tag := range *cons.Tags {
		label, _, _ := strings.Cut(tag, "=")
		if strings.Count(tag, "=") != 1 || strings.TrimSpace(label) == "^" {
			problems.Error(at, diag.InvalidPodTag{Application: app.name, Tag: tag})
		}
	}
	return problems
}

func checkServiceType(app application) diag.List {
	var problems diag.List
	stated := app.spec.Options[serviceTypeOption]
	if value := stated.Content.Reveal(); value != "" && !slices.Contains(serviceTypes, value) {
		problems.Error(stated.At, diag.InvalidServiceType{
			Application: app.name, Option: serviceTypeOption, Value: stated.Content.String(), Known: serviceTypes,
		})
	}
	return problems
}
