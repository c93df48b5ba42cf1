package diag

var renderReasons = []Reason{
	RenderFailed{}, IncludeNotRendered{}, ModelMachineRendered{}, OverrideNotRendered{}, UnitCountsRendered{},
	JujuRetypesOption{}, JujuRefusesSecrets{}, JujuRefusesActions{}, JujuRefusesModelSettings{}, JujuRefusesPlacement{},
}

// RenderFailed is a bundle that cannot be written as YAML.
type RenderFailed struct {
	IsReason
	Cause string
}

// IncludeNotRendered is an included text that starts like an include, for which the format has no escape.
type IncludeNotRendered struct{ IsReason }

// ModelMachineRendered is a machine that a juju-deployer file names by its ID in the model.
type ModelMachineRendered struct {
	IsReason
	Machine string
}

// OverrideNotRendered is an option that is set for every application whose charm has it.
type OverrideNotRendered struct {
	IsReason
	Option string
}

// UnitCountsRendered are the applications whose num_units counts only if their charm is a principal.
type UnitCountsRendered struct {
	IsReason
	Applications []string
}

// JujuRetypesOption is an unquoted option whose text "juju deploy" would change, such as 0755.
type JujuRetypesOption struct{ IsReason }

// JujuRefusesSecrets is a secrets section, which "juju deploy" cannot read.
type JujuRefusesSecrets struct{ IsReason }

// JujuRefusesModelSettings names the sections for the model's own settings, which "juju deploy" cannot read.
type JujuRefusesModelSettings struct {
	IsReason
	Sections []string
}

// JujuRefusesActions is an actions section, which "juju deploy" cannot read.
type JujuRefusesActions struct{ IsReason }

// JujuRefusesPlacement is a placement that "juju deploy" cannot read.
type JujuRefusesPlacement struct {
	IsReason
	Placement string
	Target    RefusedTarget
}

// RefusedTarget is what a placement may name for Bundler, but not for "juju deploy".
type RefusedTarget string

// The targets.
const (
	RefusedHostOrZone         RefusedTarget = "host-or-zone"
	RefusedOutsideApplication RefusedTarget = "outside-application"
	RefusedOutsideUnit        RefusedTarget = "outside-unit"
)
