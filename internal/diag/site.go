package diag

var siteReasons = []Reason{
	EmptySiteFile{}, SiteNotMapping{}, SiteIsBundle{}, SecondSiteDocument{}, SiteFlagRefused{},
	UnknownSiteKey{}, EmptySiteBundle{}, SiteValueNotScalar{}, SiteValueNotBoolean{}, SiteVarUnwritable{},
	InvalidSiteSetting{}, SiteFilesDisagree{},
}

// EmptySiteFile is a site file with no document.
type EmptySiteFile struct{ IsReason }

// SiteNotMapping is a site file whose document is not a mapping.
type SiteNotMapping struct {
	IsReason
	Got YAMLShape
}

// SiteIsBundle is a site file that has "applications".
type SiteIsBundle struct{ IsReason }

// SecondSiteDocument is a site file that goes on after its first document.
type SecondSiteDocument struct{ IsReason }

// SiteFlagRefused is a key of a site file for a flag that must be typed for each run.
type SiteFlagRefused struct {
	IsReason
	Flag string
}

// UnknownSiteKey is a key of a site file that is neither "bundle" nor a long flag.
type UnknownSiteKey struct {
	IsReason
	Key string
	// Nearest is the key that it may be a misspelling of, if there is one.
	Nearest string
}

// EmptySiteBundle is a site file whose "bundle" has no value.
type EmptySiteBundle struct{ IsReason }

// SiteValueNotScalar is a list, a mapping or a null where a site file needs a single value.
type SiteValueNotScalar struct {
	IsReason
	Key string
	Got YAMLShape
}

// SiteValueNotBoolean is an "auto" or "existing" of map-machines that is neither true nor false.
type SiteValueNotBoolean struct {
	IsReason
	Key string
}

// SiteVarUnwritable is a list or a mapping under var that cannot be written as YAML.
type SiteVarUnwritable struct {
	IsReason
	Cause string
}

// InvalidSiteSetting is a value in a site file that its flag does not accept.
type InvalidSiteSetting struct {
	IsReason
	Flag  string
	Cause string
}

// SiteFilesDisagree is a flag of the whole run that an earlier site file has another value of.
type SiteFilesDisagree struct {
	IsReason
	Flag    string
	OtherAt Pos
}
