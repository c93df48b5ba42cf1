package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var severalModelReasons = []Reason{
	SaasPostponed{}, SaasRemovedFirst{}, OrderBeforePostponedSaas{}, OfferRemovedByRun{},
	SettingOfOtherBundle{}, StatedByOtherBundle{}, MachineTakenByOtherBundle{},
}

// SaasPostponed is a saas whose offer is made by a model that comes later in the run.
type SaasPostponed struct {
	IsReason
	Saas, Model string
}

// SaasRemovedFirst is a saas whose offer is removed before the rest of the saas's own model.
type SaasRemovedFirst struct {
	IsReason
	Saas string
}

// OrderBeforePostponedSaas is such a saas in a plan with stages, which might wait for it for ever.
type OrderBeforePostponedSaas struct {
	IsReason
	Saas, Model string
}

// OfferRemovedByRun is a saas whose offer another model of the run prunes.
type OfferRemovedByRun struct {
	IsReason
	Saas, Model string
}

// SettingOfOtherBundle is a setting that an earlier bundle of the run gives the same model another value of.
type SettingOfOtherBundle struct {
	IsReason
	Setting object.Setting
	OtherAt Pos
}

// StatedByOtherBundle lists what a plan changes or removes, though another bundle of the run states it for the same model.
type StatedByOtherBundle struct {
	IsReason
	Objects []object.Object
}

// MachineTakenByOtherBundle is an empty machine that two plans of one run have chosen.
type MachineTakenByOtherBundle struct {
	IsReason
	BundleMachine string
	Machine       object.MachineRef
}
