package facades

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Release holds all that is particular to a version of Juju. No other code compares
// versions, except with what a charm demands.
type Release struct {
	Version value.Version
	// Schema names the release's schema, and is empty if there is none.
	Schema string
	// Facades holds the one version of each that is served.
	Facades map[string]int
	// DefaultBase is for a machine in a model that has no default of its own.
	DefaultBase value.Base
	// Rules is for its models.
	Rules state.Rules

	applicationTraits

	// loginOnly refuses every other call, and every upload and download.
	loginOnly bool
	// absentMethods are those that the sandbox serves and the release does not have.
	absentMethods []string
	// charmPutRefusal, unless it is zero, is the status that a charm's PUT gets.
	charmPutRefusal int

	// Each of these says whether the release has something.
	actionGroups    bool // Whether an action is parallel, and its execution group, in CharmInfo.
	allConstraints  bool // In a machine's status. Without it, tags, spaces and zones are left out.
	charmRev        bool // In an application's status.
	charmUser       bool // In a charm's metadata.
	crossModelFlag  bool // On the relations that UnitsInfo lists.
	exportBundle    bool // Without it, the method is there only to refuse.
	imageID         bool // As a constraint.
	instanceTimes   bool // In the status of a machine's instance.
	listsEveryone   bool // Among an offer's users.
	metering        bool // An SLA and meter statuses.
	nestedStatus    bool // Without it, a container in a container makes status fail.
	offerSpaces     bool // Spaces and bindings in an offer's details.
	qualifiers      bool // For models, in place of their owners.
	removedStorage  bool // In the replies of removals.
	secretChecksums bool // With them, the same content makes no new revision.
	seriesInURLs    bool // In those that ResolveCharms gives.
	statusStorage   bool // Storage in a status, if it is asked for.
	supportedSeries bool // From ResolveCharms, in place of supported bases.
	usersForAdmins  bool // In ModelInfo. Without it, only a superuser sees a model's other users.
	uuids           bool // As the IDs of spaces and blocks, in place of numbers.
	zonesOptional   bool // A cloud that has no zones lists none, instead of refusing.
}

// DefaultRelease names the release that the sandbox imitates unless told otherwise.
const DefaultRelease = "3.6"

// releases describes each release by how it differs from its neighbour. A difference
// is in their schemas, unless a comment says how else it is known.
var releases = map[string]func() Release{
	"2.9": juju29, "3.1": juju31, "3.3": juju33, "3.5": juju35, "3.6.0": juju360, "3.6": juju36, "4.0": juju40,
}

// ReleaseNames lists the releases that the sandbox can imitate.
func ReleaseNames() []string { return slices.Sorted(maps.Keys(releases)) }

// FindRelease returns the release of a name such as "3.6".
func FindRelease(name string) (Release, error) {
	describe, ok := releases[name]
	if !ok {
		return Release{}, fmt.Errorf("cannot imitate Juju %s: the sandbox has only %s", name, strings.Join(ReleaseNames(), ", "))
	}
	return describe(), nil
}

func juju40() Release {
	r := juju36()
	r.Version, r.Schema = value.Version{Major: 4, Patch: 12}, "4.0"
	maps.Copy(r.Facades, map[string]int{
		"ApplicationOffers": 6, "Bundle": 8, "Controller": 14, "MachineManager": 11, "ModelConfig": 4, "ModelManager": 11,
	})
	delete(r.Facades, "AllWatcher")
	r.Rules, r.applicationTraits = state.Juju4Rules(), juju4ApplicationTraits()
	r.actionGroups, r.metering, r.qualifiers = true, false, true
	// Seen on Juju. An instance was seen to have no time, and that none has is assumed.
	r.allConstraints, r.instanceTimes, r.listsEveryone, r.nestedStatus, r.uuids = false, false, false, false, true
	// Read in Juju's source. The flag was read in that of an early Juju 4.
	r.crossModelFlag, r.exportBundle, r.zonesOptional = false, false, true
	// Read in Juju's reference.
	r.usersForAdmins = false
	// Reported of the releases up to 4.0.13, in Juju's issue 22969.
	r.removedStorage = false
	return r
}

func juju36() Release {
	return Release{
		Version: value.Version{Major: 3, Minor: 6, Patch: 14},
		Schema:  "3.6",
		Facades: map[string]int{
			"Action": 7, "Admin": 3, "AllWatcher": 3, "Annotations": 2, "Application": 22,
			"ApplicationOffers": 5, "Block": 2, "Bundle": 6, "Charms": 7, "Client": 8,
			"Controller": 12, "MachineManager": 10, "ModelConfig": 3, "ModelManager": 10, "Pinger": 1,
			"Resources": 3, "Secrets": 2, "Spaces": 6, "Storage": 7, "Subnets": 5, "UserManager": 3,
		},
		DefaultBase: value.DefaultBase(),

		allConstraints: true, charmRev: true, charmUser: true, crossModelFlag: true, exportBundle: true, imageID: true,
		instanceTimes: true, listsEveryone: true, metering: true, nestedStatus: true, removedStorage: true,
		secretChecksums: true, statusStorage: true, usersForAdmins: true,
	}
}

func juju360() Release {
	r := juju36()
	r.Version, r.Schema = value.Version{Major: 3, Minor: 6}, "3.6.0"
	maps.Copy(r.Facades, map[string]int{"Application": 20, "Storage": 6})
	r.absentMethods = []string{"Application.GetApplicationStorage", "Application.UpdateApplicationStorage"}
	r.Rules.MovableProject = true // Assumed.
	return r
}

func juju35() Release {
	r := juju360()
	r.Version, r.Schema = value.Version{Major: 3, Minor: 5, Patch: 5}, "3.5"
	maps.Copy(r.Facades, map[string]int{"Client": 7, "Controller": 11})
	r.secretChecksums = false
	// Read in Juju's source. Its pull request 17523 took the series out for 3.6.
	r.seriesInURLs = true
	// Read in Juju's source. That it changed with 3.6.0 is assumed.
	r.DefaultBase = value.Ubuntu("22.04")
	return r
}

func juju33() Release {
	r := juju35()
	r.Version, r.Schema = value.Version{Major: 3, Minor: 3, Patch: 7}, "3.3"
	maps.Copy(r.Facades, map[string]int{"Application": 19, "ApplicationOffers": 4, "ModelManager": 9})
	r.charmRev, r.charmUser, r.offerSpaces = false, false, true
	r.Rules.NoMetadataSwitches = true // Assumed.
	// Juju's pull requests 16750 and 16785 brought the PUT to 3.4. That its path
	// already takes a GET is assumed.
	r.charmPutRefusal = http.StatusMethodNotAllowed
	return r
}

func juju31() Release {
	r := juju33()
	r.Version, r.Schema = value.Version{Major: 3, Minor: 1, Patch: 10}, "3.1"
	maps.Copy(r.Facades, map[string]int{"Application": 17, "Charms": 6, "Client": 6, "Secrets": 1})
	r.absentMethods = append(r.absentMethods,
		"Secrets.CreateSecrets", "Secrets.GrantSecret", "Secrets.RemoveSecrets", "Secrets.RevokeSecret", "Secrets.UpdateSecrets")
	r.imageID, r.statusStorage, r.supportedSeries = false, false, true
	r.Rules.NoAllowLists = true // Assumed.
	// That nothing is served at the path is assumed.
	r.charmPutRefusal = http.StatusNotFound
	return r
}

// juju29 is only there to be refused by a client. Application 14 and Client 5 were read
// in Juju's source, and its pull request 14765 then raised the facades that carry a base
// to the first versions of 3.0. The other versions are assumed.
func juju29() Release {
	r := juju31()
	r.Version, r.Schema = value.Version{Major: 2, Minor: 9, Patch: 51}, ""
	maps.Copy(r.Facades, map[string]int{"Application": 15, "Charms": 5, "Client": 6, "MachineManager": 9})
	delete(r.Facades, "Secrets")
	r.loginOnly = true
	return r
}

// serves reports whether the release answers one of the sandbox's methods.
func (r Release) serves(method string) bool {
	return !r.loginOnly && !slices.Contains(r.absentMethods, method)
}

// constraints overlooks those that the release does not know, as Juju does any such field.
func (r Release) constraints(given value.Constraints) value.Constraints {
	if !r.imageID {
		given.ImageID = nil
	}
	return given
}
