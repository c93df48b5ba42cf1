package diag

var flagReasons = []Reason{
	CharmhubFlagsIgnored{}, UnknownAcceptedApplication{}, UnknownAddressApplication{}, IncludesNotCompared{},
}

// CharmhubFlagsIgnored is a --channel or a --revision for a bundle that is not from Charmhub.
type CharmhubFlagsIgnored struct {
	IsReason
	File string
}

// UnknownAcceptedApplication is an application that --accept-status names and the bundle lacks.
type UnknownAcceptedApplication struct {
	IsReason
	Application Unknown
}

// UnknownAddressApplication is an application that the address command names and the model lacks.
type UnknownAddressApplication struct {
	IsReason
	Application Unknown
}

// IncludesNotCompared are the values that diff skips, since their included files are missing.
type IncludesNotCompared struct {
	IsReason
	Count int
}
