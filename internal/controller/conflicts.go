package controller

import (
	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// rules is the one statement of what may run together. Juju retries a write
// conflict for some calls and not for others, and one that it does not retry
// can leave a unit with no machine. So machines and containers are made in bulk,
// one call at a time, and a placed unit goes to a machine that exists.
var rules = apply.Rules{
	// A cloud takes minutes over a machine, and a stream of Deploy calls would keep
	// the request waiting to the end.
	plan.KindAddMachines: {Model: apply.Whole, Once: true, Urgent: true},
	plan.KindRemove:      {Model: apply.Whole},
	// The controller serves about four Deploy calls at once best.
	plan.KindDeploy: {Model: apply.Quarter},

	plan.KindAddUnits: {Application: apply.Whole, Once: true},
	plan.KindRefresh:  {Application: apply.Whole},
	plan.KindExpose:   {Application: apply.Whole},
	plan.KindScale:    {Application: apply.Whole},
	// Juju does not notice a refresh that overlaps this, and may lose the update.
	plan.KindUpdateStorage: {Application: apply.Whole},

	plan.KindRelate:       {Application: apply.Sliver},
	plan.KindConfigure:    {Application: apply.Sliver},
	plan.KindConstrain:    {Application: apply.Sliver},
	plan.KindBind:         {Application: apply.Sliver},
	plan.KindAnnotate:     {Application: apply.Sliver},
	plan.KindGrantSecret:  {Application: apply.Sliver},
	plan.KindRevokeSecret: {Application: apply.Sliver},
	plan.KindOffer:        {Application: apply.Sliver},

	// These write nothing that another change does.
	plan.KindRecord:         {},
	plan.KindConfigureModel: {},
	plan.KindConstrainModel: {},
	plan.KindCreatePool:     {},
	plan.KindUpdatePool:     {},
	plan.KindUpload:         {},
	plan.KindAddResources:   {},
	plan.KindGrant:          {},
	plan.KindCreateSecret:   {},
	plan.KindUpdateSecret:   {},
	plan.KindConsume:        {},
	plan.KindRunAction:      {},

	// These only read. After a passing failure, a fresh plan is the better answer.
	plan.KindGate:    {},
	plan.KindAwait:   {},
	plan.KindRecheck: {Once: true},
}

// Rules implements apply.Target.
func (w Writer) Rules() apply.Rules { return rules }
