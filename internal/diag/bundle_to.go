package diag

var bundleToReasons = []Reason{
	MachinesInKubernetesBundle{}, ToInKubernetesBundle{}, PlacementKeyInMachineBundle{}, UnitsCountedFromTo{},
	ToLongerThanUnits{}, EmptyToEntry{}, LXCReadAsLXD{}, ToNamesSaas{}, ToNamesUndeclaredMachine{}, ToCycle{},
	OverlayDropsUsedMachines{}, UnusedBundleMachine{},
}

// MachinesInKubernetesBundle is a machines section in a bundle that can have no use for one.
type MachinesInKubernetesBundle struct{ IsReason }

// ToInKubernetesBundle is a "to" or "placement" key that has no effect.
type ToInKubernetesBundle struct {
	IsReason
	Key string
}

// PlacementKeyInMachineBundle is a "placement" key where "to" was most likely meant.
type PlacementKeyInMachineBundle struct{ IsReason }

// UnitsCountedFromTo is the first application whose "to" gives its number of units.
type UnitsCountedFromTo struct{ IsReason }

// ToLongerThanUnits is a "to" list with more entries than the application has units.
type ToLongerThanUnits struct {
	IsReason
	Application    string
	Units, Entries int
	UnitsAt        Pos
}

// EmptyToEntry is a blank in a "to" list.
type EmptyToEntry struct{ IsReason }

// LXCReadAsLXD is the first "to" entry with the old type of container.
type LXCReadAsLXD struct{ IsReason }

// ToNamesSaas is a "to" entry beside a saas.
type ToNamesSaas struct {
	IsReason
	Placement string
}

// ToNamesUndeclaredMachine is a "to" entry for a machine that no machines section has.
type ToNamesUndeclaredMachine struct {
	IsReason
	Placement string
}

// ToCycle is applications that are each placed beside the next, or one beside itself.
type ToCycle struct {
	IsReason
	Applications ShortList
}

// OverlayDropsUsedMachines is an overlay's machines section that lacks some which "to" entries name.
type OverlayDropsUsedMachines struct {
	IsReason
	Machines ShortList
}

// UnusedBundleMachine is a declared machine that no "to" entry names.
type UnusedBundleMachine struct {
	IsReason
	Machine string
}
