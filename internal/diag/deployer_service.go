package diag

var deployerServiceReasons = []Reason{
	NullService{}, ForceMachineIgnored{}, ServicePlacementsIgnored{}, ServiceGainsContainer{},
	ShadowedInclude{}, CheckoutSearchFailed{}, MissingCheckout{}, BranchesShareCheckout{}, BranchNotFetched{}, BuildNotRun{},
	CharmSourceIgnored{}, CharmsWithoutCheckout{}, ConsumerNotMapping{}, MissingConsumes{},
	RelationWeightsIgnored{},
}

// NullService is a service with no value, which no weaker layer of the target defines.
type NullService struct {
	IsReason
	Service string
}

// ForceMachineIgnored is a force-machine in a service that also has "to".
type ForceMachineIgnored struct {
	IsReason
	To Pos
}

// ServicePlacementsIgnored is a service whose "to" has more entries than it has units.
type ServicePlacementsIgnored struct {
	IsReason
	Service           string
	Units, Placements int
}

// ServiceGainsContainer is a placement on a host or in a zone, whose container type juju-deployer ignored.
type ServiceGainsContainer struct {
	IsReason
	Placement string
}

// ShadowedInclude is an include that is found beside an earlier file of targets, and also beside its own.
type ShadowedInclude struct {
	IsReason
	Used, Shadowed string
}

// CheckoutSearchFailed is a charm repository that cannot be searched.
type CheckoutSearchFailed struct {
	IsReason
	Charm string
	Cause string
}

// MissingCheckout is a service whose charm must be in the repository, and is not.
// It holds neither the branch nor the command, which may have a password.
type MissingCheckout struct {
	IsReason
	Service, Charm string
	// Path is where the checkout should be.
	Path   string
	Source CheckoutSource
	// A branch either has a Fault, or would be cloned by Fetch.
	Fault BranchFault
	Fetch FetchCommand
}

// BranchFault is why git cannot be given a branch.
type BranchFault string

// The faults.
const (
	BazaarBranch      BranchFault = "bazaar"
	BadBranchURL      BranchFault = "url"
	BadBranchRevision BranchFault = "revision"
)

// FetchCommand is a run of fetch. Folder is empty for the working directory.
type FetchCommand struct {
	File, Target, Folder string
	HasOverlays          bool
}

// BranchesShareCheckout is a service whose branch would be cloned to the same path as another.
type BranchesShareCheckout struct {
	IsReason
	Service, Path string
	OtherAt       Pos
}

// CheckoutSource is what shows that a service's charm is a checkout.
type CheckoutSource string

// The sources.
const (
	CheckoutLocal  CheckoutSource = "local"
	CheckoutBranch CheckoutSource = "branch"
	CheckoutBuild  CheckoutSource = "build"
)

// BranchNotFetched is a service that has both a branch and a checkout.
type BranchNotFetched struct{ IsReason }

// BuildNotRun is a service that has both a build command and a checkout.
type BuildNotRun struct {
	IsReason
	Path string
}

// CharmSourceIgnored is a branch or a build of a charm that is not looked for in the repository.
type CharmSourceIgnored struct {
	IsReason
	Key   string
	Charm string
}

// CharmsWithoutCheckout are bare charm names that come from Charmhub, since the repository lacks them.
type CharmsWithoutCheckout struct {
	IsReason
	// Repository is empty for the working directory.
	Repository string
	Charms     []string
}

// ConsumerNotMapping is an entry of a mapping of relations whose value is not a mapping.
type ConsumerNotMapping struct {
	IsReason
	Consumer string
	Got      YAMLShape
}

// MissingConsumes is an entry of a mapping of relations that has neither "consumes" nor a weight.
type MissingConsumes struct {
	IsReason
	Consumer string
}

// RelationWeightsIgnored is a target that orders its relations by weight.
type RelationWeightsIgnored struct{ IsReason }
