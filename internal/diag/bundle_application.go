package diag

var bundleApplicationReasons = []Reason{
	TooManyBundleUnits{}, ScaleContradictsNumUnits{}, TrustOptionContradictsKey{}, ExposeWithExposedEndpoints{},
	EmptyExposure{}, MalformedSetFlag{}, MalformedDirectiveFlag{}, TrustSetEverywhere{}, UnknownFlagApplication{},
}

// TooManyBundleUnits is the application at which the units of all applications pass the limit.
type TooManyBundleUnits struct {
	IsReason
	Application string
	Max         int
}

// ScaleContradictsNumUnits is an application that states two different numbers of units.
type ScaleContradictsNumUnits struct {
	IsReason
	Scale, NumUnits int
}

// TrustOptionContradictsKey is an application that states trust in both ways, with different values.
type TrustOptionContradictsKey struct {
	IsReason
	KeyAt Pos
}

// ExposeWithExposedEndpoints is an application that is exposed both whole and by endpoint.
type ExposeWithExposedEndpoints struct {
	IsReason
	Application string
}

// EmptyExposure is an exposed endpoint that does not say who may reach it.
type EmptyExposure struct {
	IsReason
	Endpoint string
}

// MalformedSetFlag is a --set of the wrong form. Its argument may be a secret, and is left out.
type MalformedSetFlag struct{ IsReason }

// MalformedDirectiveFlag is a --storage or --device that lacks one of its three parts.
type MalformedDirectiveFlag struct{ IsReason }

// TrustSetEverywhere is a --set that would trust every application at once.
type TrustSetEverywhere struct{ IsReason }

// UnknownFlagApplication is a --set, --storage or --device for an application that the bundle lacks.
type UnknownFlagApplication struct {
	IsReason
	Application  string
	Alternatives Alternatives
}
