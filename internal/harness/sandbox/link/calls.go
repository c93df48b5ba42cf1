package link

import (
	"slices"
	"strings"
)

// Call names a request: "Facade.Method", or "HTTP.PUT charms" and the like.
type Call string

// reads lists, by facade, the methods known to change nothing.
var reads = map[string][]string{
	"Action":            {"Actions", "ApplicationsCharmsActions", "ListOperations", "Operations"},
	"Admin":             {"GetDeviceSessionToken", "Login", "LoginDevice", "LoginWithClientCredentials", "LoginWithSessionToken", "RedirectInfo"},
	"AllWatcher":        {"Next", "Stop"},
	"Annotations":       {"Get"},
	"Application":       {"ApplicationsInfo", "CharmConfig", "CharmRelations", "Get", "GetApplicationStorage", "GetCharmURLOrigin", "GetConfig", "GetConstraints", "Leader", "UnitsInfo"},
	"ApplicationOffers": {"ApplicationOffers", "FindApplicationOffers", "GetConsumeDetails", "ListApplicationOffers", "RemoteApplicationInfo"},
	"Block":             {"List"},
	"Bundle":            {"ExportBundle", "GetChanges", "GetChangesMapArgs"},
	"Charms":            {"CharmInfo", "CheckCharmPlacement", "GetDownloadInfos", "IsMetered", "List", "ListCharmResources", "ResolveCharms"},
	"Client":            {"FullStatus", "StatusHistory", "WatchAll"},
	"Cloud":             {"Cloud", "CloudInfo", "Clouds", "ListCloudInfo", "UserCredentials"},
	"Controller":        {"AllModels", "ControllerConfig", "ControllerVersion", "GetControllerAccess", "IdentityProviderURL", "ModelStatus", "MongoVersion"},
	"ModelConfig":       {"GetModelConstraints", "ModelGet", "SLALevel", "Sequences"},
	"ModelManager":      {"ListModelSummaries", "ListModels", "ModelDefaultsForClouds", "ModelInfo", "ModelStatus"},
	"Resources":         {"ListResources"},
	"Secrets":           {"ListSecrets"},
	"Spaces":            {"ListSpaces", "ShowSpace"},
	"Storage":           {"ListFilesystems", "ListPools", "ListStorageDetails", "ListVolumes", "StorageDetails"},
	"Subnets":           {"AllZones", "ListSubnets", "SubnetsByCIDR"},
	"UserManager":       {"ModelUserInfo", "UserInfo"},
}

// Writes reports whether the call can change a model. An unknown call can.
func (c Call) Writes() bool {
	facade, method, _ := strings.Cut(string(c), ".")
	if facade == "HTTP" {
		verb, subject, _ := strings.Cut(method, " ")
		return verb != "GET" && verb != "HEAD" && subject != "auth"
	}
	return !slices.Contains(reads[facade], method)
}

// Record is the traffic that a link has seen.
type Record struct {
	// Calls are in order of arrival.
	Calls []Call
	// Targets says where each of Calls went.
	Targets []string
	// Peak is the most calls that awaited the server at once.
	Peak int
}

// Record returns the traffic so far, and forgets it if reset is true.
func (l *Link) Record(reset bool) Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	record := Record{Calls: slices.Clone(l.calls), Targets: slices.Clone(l.targets), Peak: l.peak}
	if reset {
		l.calls, l.targets, l.peak = nil, nil, 0
	}
	return record
}

// begin records a call, and returns the fault that strikes it, if any.
func (l *Link) begin(call Call, target string) *fault {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls, l.targets = append(l.calls, call), append(l.targets, target)
	l.inFlight++
	if call.Writes() {
		l.writing++
	}
	l.peak = max(l.peak, l.inFlight)
	var struck *fault
	for _, f := range l.faults {
		// Every fault counts every call, even one that another has struck.
		if f.strikes(call) && struck == nil {
			struck = f
		}
	}
	return struck
}

// end records that a call no longer awaits the server.
func (l *Link) end(call Call) {
	l.mu.Lock()
	l.inFlight--
	if call.Writes() {
		l.writing--
	}
	l.mu.Unlock()
	if call.Writes() {
		l.config.Wrote()
	}
}
