package diag

import (
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

var fetchReasons = []Reason{
	StatedBaseKept{}, ResourceNotInChannel{}, FileNotFetched{}, DownloadsUnanswered{}, FileInTheWay{}, LocalFilesNotFetched{},
	OverlayLostApplications{}, FetchOutdated{}, ResourceNotFetched{}, GitMissing{}, CheckoutFailed{}, CheckoutNotFromGit{}, CheckoutOfAnotherRepository{},
	CheckoutHasChanges{}, CheckoutElsewhere{}, SubmodulesNotFetched{},
}

// StatedBaseKept is the applications that a fetch takes for another base than --base.
type StatedBaseKept struct {
	IsReason
	Base         base.Base
	Applications []string
}

// ResourceNotInChannel is a resource that a charm declares, and that neither the bundle nor the channel supplies.
type ResourceNotInChannel struct {
	IsReason
	Application, Resource string
	Channel               charm.Channel
}

// FileNotFetched is a file that could not be downloaded or written. Name is within the folder.
type FileNotFetched struct {
	IsReason
	Name  string
	Cause string
}

// DownloadsUnanswered stands for all the downloads that Charmhub did not start.
type DownloadsUnanswered struct {
	IsReason
	Files int
	Cause string
}

// FileInTheWay has a name that a fetch needs, and is not what a fetch wrote there.
type FileInTheWay struct {
	IsReason
	Path string
}

// LocalFilesNotFetched is the applications whose charm or resources are the operator's own files.
type LocalFilesNotFetched struct {
	IsReason
	Applications []string
}

// OverlayLostApplications is those that the folder's last overlay had, and its new one has not.
type OverlayLostApplications struct {
	IsReason
	Applications []string
}

// FetchOutdated is a value that the bundle states, and that differs from the one an overlay was fetched for.
type FetchOutdated struct {
	IsReason
	Application     string
	Value           BundleValue
	Stated, Fetched string
	Overlay         string
}

// ResourceNotFetched is one that the bundle leaves to Charmhub, and whose Source it named when an overlay was fetched.
type ResourceNotFetched struct {
	IsReason
	Application, Resource string
	Source, Overlay       string
}

// GitMissing is a branch to clone on a host with no git.
type GitMissing struct{ IsReason }

// CheckoutFailed is a branch that could not be cloned, read or moved.
type CheckoutFailed struct {
	IsReason
	Path  string
	Cause string
}

// CheckoutNotFromGit is a directory with no repository of its own, in the place of a branch's checkout.
type CheckoutNotFromGit struct {
	IsReason
	Path string
}

// CheckoutOfAnotherRepository is one whose origin is not its branch's repository.
type CheckoutOfAnotherRepository struct {
	IsReason
	Path string
}

// CheckoutHasChanges is one with edits, untracked files or commits of its own.
type CheckoutHasChanges struct {
	IsReason
	Path string
	// StopsUpdate says that it would have to be moved.
	StopsUpdate bool
}

// CheckoutElsewhere is a clean checkout that is not at what its branch names, without --update.
type CheckoutElsewhere struct {
	IsReason
	Path string
	// Wanted is empty for the default branch.
	Wanted string
}

// SubmodulesNotFetched is a checkout that has just been made or moved, and that has submodules.
type SubmodulesNotFetched struct {
	IsReason
	Path string
}
