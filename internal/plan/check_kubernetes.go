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
func checkKubernetes(s *model.Snapshot, app application) diag.List {
	if !s.Kubernetes {
		return nil
	}
	problems := checkImages(app)
	if app.live != nil {
		// Juju makes the other checks only of a new application.
		return problems
	}
	problems = slices.Concat(problems, checkPodConstraints(s, app), checkServiceType(app))
	if app.metadata() == nil {
		return problems
	}
	for name, declared := range natural.All(app.metadata().Meta.Storage) {
		if declared.Type == charm.StorageBlock {
			problems.Error(app.spec.Charm.At, diag.BlockStorageOnKubernetes{Application: app.name, Charm: app.choice.Name, Storage: name})
		}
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

// checkPodConstraints checks the application's constraints together with the model's.
func checkPodConstraints(s *model.Snapshot, app application) diag.List {
	cons := app.spec.Constraints.Value.Or(s.Constraints)
	unsupported := filter.Keep(cons.Keys(), func(key string) bool { return slices.Contains(notForPods, key) })

	var problems diag.List
	at := cmp.Or(app.spec.Constraints.At, app.spec.At)
	for _, name := range natural.Sorted(unsupported) {
		problems.Error(at, diag.UnsupportedPodConstraint{Application: app.name, Constraint: name})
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
