package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Input is everything that a plan depends on. No phase changes it.
type Input struct {
	Bundle  *bundle.Bundle
	Model   *model.Snapshot
	Options Options
	// Layout and Charms are for a deploy.
	Layout layout.Layout
	Charms charms.Set
	// Neighbours holds the charms of the live applications that are out of scope,
	// and related to one that is in, or among its MountNeighbours or NeedCharmsForActions.
	Neighbours charms.Set
	// CharmNames is for a removal. It names the charm of each of the bundle's
	// applications, but for local ones that could not be read.
	CharmNames map[string]string
	// Leftovers is for a removal too. It names the empty machines that an interrupted
	// deploy of the bundle seems to have made, and is nil if there are none.
	Leftovers *record.Intent
}

// Options is what the operator has asked for and allowed.
type Options struct {
	// Name is the deployment's, and may be empty.
	Name  string
	Scope Scope
	Trust bool
	Force bool

	Prune           bool
	DestroyStorage  bool
	ReleaseMachines bool
	// RemoveMachines makes a removal take the machines that Bundler created too.
	RemoveMachines bool
	// Abandon names machines that are down for good, so that their units may go by force.
	Abandon []string
	// DropEntries holds the keys of damaged record entries to erase.
	DropEntries []string

	// Switch holds the names and globs of the applications that may take another charm.
	Switch []string
	// Order lists the stages of an upgrade, each as names and globs.
	Order [][]string
	// SkipActions holds the names and globs of the applications that run no action.
	SkipActions     []string
	NoRelations     bool
	RelateWhenReady bool
	// DeferSaas leaves out each saas whose offer nobody has made yet.
	DeferSaas bool
	// SharedSettings are those that other bundles of the run state for the same model. They
	// are applied with the bundle's own, unless SettingsInPlace says that an earlier plan does all that.
	SharedSettings  bundle.ModelSettings
	SettingsInPlace bool
	// Postponed names the saas that a later pass adds. The removals wait for that pass too.
	Postponed []string
	// SaasFirst, unless it is empty, names all that a removal takes in this pass.
	SaasFirst []string

	// WholeModel asks for what no deployment accounts for, as differences.
	WholeModel bool
	// Preview marks a plan that will not be applied.
	Preview bool
	// Diff marks a plan that is shown with its Differences, which then need no warning.
	Diff bool
	// Run identifies this run in the intent that it writes.
	Run string
	// OwnIntent says that the intent on record is this run's, and that it has asked
	// for machines.
	OwnIntent bool
}

// inScope reports whether the run deals with an application of the bundle.
func (in Input) inScope(application string) bool {
	return in.Bundle.Applications[application] != nil && in.Options.Scope.Includes(application)
}

// applicationsInScope names them all, in order.
func (in Input) applicationsInScope() []string {
	return filter.Keep(natural.Keys(in.Bundle.Applications), in.Options.Scope.Includes)
}

// charm returns the charm that an application will run, or nil if that is not known.
func (in Input) charm(application string) *charms.Choice {
	return cmp.Or(in.Charms[application], in.Neighbours[application])
}

// recorded returns what the record lists under this run's name.
func (in Input) recorded() record.Deployment {
	return in.Model.Record.Deployments[in.Options.Name]
}

// settings returns those that the plan is to give the model.
func (in Input) settings() bundle.ModelSettings {
	if in.Options.SettingsInPlace {
		return bundle.ModelSettings{}
	}
	return in.Bundle.Model.Or(in.Options.SharedSettings)
}

// defers reports whether a saas is left out for want of its offer.
func (in Input) defers(saas string) bool {
	stated := in.Bundle.Saas[saas]
	return in.Options.DeferSaas && stated != nil && in.Model.LacksOffer(saas, stated.URL) && !slices.Contains(in.Options.Postponed, saas)
}

// leavesOut reports whether a saas of the bundle is still to be added after this plan.
func (in Input) leavesOut(saas string) bool {
	return in.defers(saas) || slices.Contains(in.Options.Postponed, saas)
}
