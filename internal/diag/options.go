package diag

var optionReasons = []Reason{
	UnknownOverride{}, WrongOptionType{}, TrustNotGranted{}, OptionsTooLarge{}, AnnotationsTooLarge{},
}

// UnknownOverride is an override of an option that no charm of the bundle declares.
type UnknownOverride struct {
	IsReason
	Option string
	// Nearest is the option that may have been meant, if there is one.
	Nearest string
}

// WrongOptionType is a value that cannot be read as the type of its option.
type WrongOptionType struct {
	IsReason
	Application, Option string
	// Type is "int", "float" or "boolean", as in a charm's config.yaml.
	Type string
	// Value is masked if Secret is set.
	Value  string
	Secret bool
}

// TrustNotGranted is an application that asks for trust, in a run without --trust.
type TrustNotGranted struct {
	IsReason
	Application string
	// Forced says that --force deploys it untrusted.
	Forced bool
}

// OptionsTooLarge is an application whose options are more than the controller can store.
type OptionsTooLarge struct {
	IsReason
	Application string
	Bytes       int
}

// AnnotationsTooLarge is a set of annotations that is more than the controller can store.
type AnnotationsTooLarge struct {
	IsReason
	Of    Requester
	Bytes int
}
