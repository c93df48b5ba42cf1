package diag

var deployerReasons = []Reason{
	TargetsNotMapping{}, TargetNotMapping{}, IncludeConfigIgnored{}, IncludeConfigNotPath{},
	IncludeConfigUnreadable{}, IncludeConfigIsBundle{}, NoTargets{}, TargetNotChosen{}, UnknownTarget{},
	OverlayTargetsUnused{}, InheritsNotName{}, UnknownParentTarget{}, InheritanceCycle{},
}

// TargetsNotMapping is a document of a juju-deployer file that is not a mapping.
type TargetsNotMapping struct {
	IsReason
	Got YAMLShape
}

// TargetNotMapping is a top-level key that is ignored, since its value cannot be a target.
type TargetNotMapping struct {
	IsReason
	Target string
	Got    YAMLShape
}

// IncludeConfigIgnored is an include-config in a document that also has include-configs.
type IncludeConfigIgnored struct{ IsReason }

// IncludeConfigNotPath is an entry of include-config that is empty, or is not a single value.
type IncludeConfigNotPath struct{ IsReason }

// IncludeConfigUnreadable is a file that include-config names, and that cannot be read.
type IncludeConfigUnreadable struct {
	IsReason
	Path  string
	Cause string
}

// IncludeConfigIsBundle is a file that include-config names, and that is in the bundle format.
type IncludeConfigIsBundle struct{ IsReason }

// NoTargets is a file that has no target to choose or to list.
type NoTargets struct{ IsReason }

// TargetNotChosen is a file of several targets that is given without --target.
type TargetNotChosen struct {
	IsReason
	Targets []string
}

// UnknownTarget is a --target that no file defines.
type UnknownTarget struct {
	IsReason
	Target Unknown
}

// OverlayTargetsUnused is an overlay whose targets are neither the chosen one nor its ancestors.
type OverlayTargetsUnused struct {
	IsReason
	Overlay string
	Target  string
}

// InheritsNotName is an entry of "inherits" that is not a single value.
type InheritsNotName struct{ IsReason }

// UnknownParentTarget is an entry of "inherits" that no file defines.
type UnknownParentTarget struct {
	IsReason
	Target, Parent string
	// Nearest is the target that Parent may be a misspelling of, if there is one.
	Nearest string
}

// InheritanceCycle is a target that is its own ancestor.
type InheritanceCycle struct {
	IsReason
	// Targets starts and ends with the same one.
	Targets []string
}
