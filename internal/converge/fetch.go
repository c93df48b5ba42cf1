package converge

import (
	"context"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// ChooseCharms returns the charms that the job would deploy to an empty model, and needs no
// controller. The machines there have the given platform, as far as the bundle states none.
//
// A local charm that cannot be used is only a warning, since it may be elsewhere or not built yet.
func ChooseCharms(ctx context.Context, store charms.Store, job Job, machines model.Platform) (charms.Set, diag.List, error) {
	snapshot := job.assumed(emptyModel(machines, job.Bundle.Kubernetes.Value))
	// A machine that cannot be mapped is for a deploy to report.
	mapping, _ := placement.MapMachines(placement.Request{Bundle: job.Bundle, Model: snapshot})
	platforms := mapping.Platforms()
	maps.DeleteFunc(platforms, func(name string, _ model.Platform) bool { return !job.includes(name) })
	for name, p := range platforms {
		// One with no units may be a subordinate, which takes the base of its principal.
		if p.Base.Empty() && p.Preferred.Empty() && job.Bundle.Applications[name].Units.Value > 0 && !machines.Base.Empty() {
			p.Base = snapshot.DefaultBase
			platforms[name] = p
		}
	}
	chosen, problems, err := charms.Resolve(ctx, store, charms.Request{Bundle: job.Bundle, Model: snapshot, Platforms: platforms, LocalOptional: true})
	return chosen, slices.Concat(problems, warnOfOtherBases(chosen, machines)), err
}

func emptyModel(defaults model.Platform, kubernetes bool) *model.Snapshot {
	own := model.OwnSettings{Config: map[string]model.Option{}, Constraints: constraints.Value{Arch: &defaults.Arch}}
	if !defaults.Base.Empty() {
		own.Config[modelconfig.DefaultBase] = model.Option{Value: defaults.Base.DisplayString()}
	}
	return (&model.Snapshot{Kubernetes: kubernetes, Own: own}).WithSettings(own)
}

func warnOfOtherBases(chosen charms.Set, asked model.Platform) (problems diag.List) {
	others := filter.Keep(natural.Keys(chosen), func(name string) bool {
		return !asked.Base.Empty() && !chosen[name].Local && !chosen[name].Base.IsCompatible(asked.Base)
	})
	if len(others) > 0 {
		problems.Warn(diag.Pos{File: bundle.BaseFlag}, diag.StatedBaseKept{Base: asked.Base, Applications: others})
	}
	return problems
}
