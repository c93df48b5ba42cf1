package diag

var scopeReasons = []Reason{
	MalformedApplicationGlob{}, NoApplicationMatches{}, InSeveralStages{},
}

// MalformedApplicationGlob is an entry of --only, --except or --order that cannot be read.
type MalformedApplicationGlob struct {
	IsReason
	Pattern string
}

// NoApplicationMatches is an entry of --only, --except or --order that picks nothing.
type NoApplicationMatches struct {
	IsReason
	Pattern Unknown
}

// InSeveralStages is an application that --order names in more than one stage.
type InSeveralStages struct {
	IsReason
	Application string
}
