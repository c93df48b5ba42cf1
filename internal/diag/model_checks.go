package diag

var modelCheckReasons = []Reason{
	CharmsNotChecked{}, SavedStatusNotChecked{}, NameTakenBySaas{}, CommandsDisabled{}, WouldWaitForDying{}, UnknownZone{},
	ZonesNotChecked{}, ClusterNotChecked{},
}

// CharmsNotChecked lists the applications whose settings go unchecked, as their charms could not be read.
type CharmsNotChecked struct {
	IsReason
	Applications []string
	// Overrides names the options that they get if their charms have them.
	Overrides []string
}

// SavedStatusNotChecked arises when the model is a saved status, which holds only a part of it.
type SavedStatusNotChecked struct{ IsReason }

// NameTakenBySaas is a new application with the name of a live saas.
type NameTakenBySaas struct {
	IsReason
	Application string
}

// CommandsDisabled is a plan with changes that "juju disable-command" has turned off.
type CommandsDisabled struct {
	IsReason
	Model string
	// Removals says that the block is on removals, and not on every change.
	Removals bool
	// Comment is what the operator gave with the block, if anything.
	Comment string
}

// WouldWaitForDying is a preview of a deploy that must first wait for some things to go.
type WouldWaitForDying struct {
	IsReason
	Names []string
}

// UnknownZone is a placement in an availability zone that the cloud does not have.
type UnknownZone struct {
	IsReason
	Zone Unknown
}

// ZonesNotChecked is a placement in a zone, where the controller did not list the zones.
type ZonesNotChecked struct{ IsReason }

// ClusterNotChecked is a charm that needs some version of Kubernetes, where the controller did not tell the cluster's.
type ClusterNotChecked struct {
	IsReason
	Application string
}
