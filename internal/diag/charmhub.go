package diag

import (
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

var charmhubReasons = []Reason{
	CharmUnavailable{}, CharmhubUnanswered{}, RevisionCheckFailed{}, ChannelHeadLacksBase{}, CharmLacksBase{},
	CharmLacksArch{}, RetiredBase{}, CharmSwitchRefused{}, CharmDowngradeRefused{}, ChannelChangeRefused{},
	CopyOfOtherRevision{}, SwitchWouldUpgrade{}, TrackChangeRefused{}, CopyWouldReplaceUpload{}, UploadOutlastsSwitch{},
	UploadedCharmNotRunning{}, UnknownCharmResource{}, UnusableCharmResource{},
}

// CharmUnavailable is a charm that cannot be found or read.
type CharmUnavailable struct {
	IsReason
	Application string
	Cause       string
}

// CharmhubUnanswered stands for all the questions that Charmhub did not answer.
type CharmhubUnanswered struct {
	IsReason
	Applications []string
	// HaveCharms is set if the applications can keep the charms that they run.
	HaveCharms bool
	// Direct is set if Charmhub was asked without a controller.
	Direct bool
	Cause  string
}

// RevisionCheckFailed is a live application whose channel could not be searched for a newer revision.
type RevisionCheckFailed struct {
	IsReason
	Application string
	Cause       string
}

// ChannelHeadLacksBase is a live application whose channel holds revisions only for other bases.
type ChannelHeadLacksBase struct {
	IsReason
	Head CharmLacksBase
}

// CharmLacksBase is a charm that is not built for the base that its application requires.
type CharmLacksBase struct {
	IsReason
	Application, Charm string
	Base               base.Base
	Supported          []base.Base
	// IsCopy says that it is a local copy of a Charmhub charm.
	IsCopy bool
}

// CharmLacksArch is a charm that has its application's base only for other architectures.
type CharmLacksArch struct {
	IsReason
	Application string
	// Path names a local charm. Charm and Revision name one from Charmhub.
	Path      string
	Charm     string
	Revision  int
	Arch      string
	Supported []string
	// IsCopy says that the local charm is a copy of one from Charmhub.
	IsCopy bool
}

// RetiredBase is a release of Ubuntu that is too old for Juju 3, and that a new application would run.
type RetiredBase struct {
	IsReason
	Base base.Base
	// Oldest is the first release that Juju 3 supports, such as 20.04.
	Oldest string
}

// CharmSwitchRefused is a live application for which the bundle names another charm.
type CharmSwitchRefused struct {
	IsReason
	Application string
	// URL is that of the charm that it runs.
	URL string
	// Charm is the name of the bundle's charm, which may be Local.
	Charm string
	Local bool
}

// CharmDowngradeRefused is a live application that the bundle would take to a lower revision.
type CharmDowngradeRefused struct {
	IsReason
	Application string
	From, To    int
	// Channel is empty if either is a local copy of the charm.
	Channel charm.Channel
}

// CopyOfOtherRevision is a copy of a Charmhub charm that is not the revision which the bundle states.
type CopyOfOtherRevision struct {
	IsReason
	Application, Path string
	Stated            int
}

// SwitchWouldUpgrade is a move between a Charmhub charm and a copy, to a higher revision that nobody asked for.
type SwitchWouldUpgrade struct {
	IsReason
	Application string
	From, To    int
}

// TrackChangeRefused is an application that runs a copy from one track, and that the bundle would move to another.
type TrackChangeRefused struct {
	IsReason
	Application, From string
	To                charm.Channel
}

// CopyWouldReplaceUpload is a resource that someone uploaded, and that a switch would replace with Charmhub's.
type CopyWouldReplaceUpload struct {
	IsReason
	Application, Resource string
}

// UploadOutlastsSwitch is an uploaded resource that an application keeps as it moves to Charmhub.
type UploadOutlastsSwitch struct {
	IsReason
	Application, Resource string
}

// ChannelChangeRefused is a live application that the bundle would move to another channel.
type ChannelChangeRefused struct {
	IsReason
	Application string
	From, To    charm.Channel
}

// UploadedCharmNotRunning is the URL of an exported local charm, which the application does not run.
type UploadedCharmNotRunning struct {
	IsReason
	Application string
	URL, Charm  string
	// Running is the URL of the application's charm. It is empty if the application is new.
	Running string
}

// UnknownCharmResource is a resource that the bundle states and the charm does not declare.
type UnknownCharmResource struct {
	IsReason
	Application, Charm string
	Resource           Unknown
}

// UnusableCharmResource is a file, an image or a revision that cannot be given as a resource.
type UnusableCharmResource struct {
	IsReason
	Application, Resource string
	Cause                 string
}
