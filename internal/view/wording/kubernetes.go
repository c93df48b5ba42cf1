package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
)

func kubernetes(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.BundleNeedsKubernetes:
		return messagef("this is a Kubernetes bundle, and %s is a machine model", r.Model)
	case diag.CharmNeedsKubernetes:
		return messagef("%s: charm %s runs on Kubernetes, and %s is a machine model", r.Application, r.Charm, r.Model)
	case diag.PlacedOnKubernetes:
		return messagef("%s is placed on machines, and %s is a Kubernetes model", r.Application, r.Model)
	case diag.BlockStorageOnKubernetes:
		return messagef("%s: charm %s has the block storage %s, and Kubernetes has only filesystems", r.Application, r.Charm, r.Storage)
	case diag.MissingContainerImage:
		return messagef("%s: charm %s needs an image for its resource %s", r.Application, r.Charm, r.Resource).
			hintf("add it to the application, as in: resources: {%s: registry/image:tag}", r.Resource)
	case diag.UnsupportedPodConstraint:
		t := messagef("%s: Kubernetes does not support the constraint %s", r.Application, r.Constraint)
		if r.OfModel {
			return t.hintf("it comes from the model's constraints; remove it there, with juju set-model-constraints")
		}
		if r.Constraint == constraints.Cores {
			return t.hintf("use cpu-power, which counts thousandths of a core there")
		}
		return t
	case diag.NoOperatorStorage:
		return messagef("%s: charm %s needs a volume for its operator, and the model's operator-storage is empty", r.Application, r.Charm).
			hintf("run juju model-config operator-storage=CLASS")
	case diag.CharmNeedsNewerKubernetes:
		return messagef("%s: charm %s needs Kubernetes %s or later, and the cluster runs %s", r.Application, r.Charm, r.Needs, r.Has)
	case diag.NotScalable:
		return messagef("%s cannot be scaled: charm %s runs as a daemon or as an operator", r.Application, r.Charm)
	case diag.InvalidPodTag:
		return messagef("%s: on Kubernetes a tag must be a label and its value, not %q", r.Application, r.Tag).
			hintf("write it like tags=node.disk=ssd")
	case diag.InvalidServiceType:
		return messagef("%s: option %s cannot be %.40q", r.Application, r.Option, r.Value).
			hintf("choose from %s", english.Join(r.Known))
	}
	return text{}
}
