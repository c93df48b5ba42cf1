package diag

var bundleCharmReasons = []Reason{
	ApplicationWithoutCharm{}, RevisionWithoutChannel{}, UnusableCharmPath{}, MalformedCharmURL{},
	CharmURLHasOwner{}, CharmURLHasStoreRevision{}, CharmURLHasRevision{}, CharmStoreReadAsCharmhub{},
	CharmURLContradictsBase{}, SeriesContradictsBase{}, UnknownSeries{}, SeriesReadAsBase{}, ImageWithoutBase{},
}

// ApplicationWithoutCharm is an application to which no document gives a charm.
type ApplicationWithoutCharm struct {
	IsReason
	Application string
}

// RevisionWithoutChannel is a pinned Charmhub charm with no channel to follow later.
type RevisionWithoutChannel struct {
	IsReason
	Application string
}

// UnusableCharmPath is a local charm in a bundle that cannot name one, such as an archive.
type UnusableCharmPath struct {
	IsReason
	Charm, Cause string
}

// MalformedCharmURL is a charm that is written as neither a name, a URL nor a path.
type MalformedCharmURL struct {
	IsReason
	Charm string
}

// CharmURLHasOwner is a URL such as cs:~team/db. Charmhub has no names under an owner.
type CharmURLHasOwner struct {
	IsReason
	Charm, Owner, Name string
}

// CharmURLHasStoreRevision is a URL such as cs:db-3, whose number is the old Charm Store's.
type CharmURLHasStoreRevision struct {
	IsReason
	Charm, Name string
}

// CharmURLHasRevision is a URL such as ch:db-3, whose revision belongs under its own key.
type CharmURLHasRevision struct {
	IsReason
	Charm, Name, Revision string
}

// CharmStoreReadAsCharmhub is the first cs: URL of a bundle.
type CharmStoreReadAsCharmhub struct{ IsReason }

// CharmURLContradictsBase is a series in a charm's URL that is not the application's base.
type CharmURLContradictsBase struct {
	IsReason
	Series, Base string
}

// SeriesContradictsBase is a section whose series and base are different systems.
type SeriesContradictsBase struct {
	IsReason
	Series, SeriesBase, Base string
}

// UnknownSeries is a series that stands for no known base.
type UnknownSeries struct {
	IsReason
	Series string
}

// SeriesReadAsBase is the first series of a bundle, with the base that it stands for.
type SeriesReadAsBase struct {
	IsReason
	Series, Base string
}

// ImageWithoutBase is an image-id constraint where nothing says which base the image holds.
type ImageWithoutBase struct{ IsReason }
