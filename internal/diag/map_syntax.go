package diag

var mapSyntaxReasons = []Reason{
	BadMapEntry{}, MapFileHasManyDocuments{}, MapFileNotAMapping{}, MapKeywordNotBoolean{}, MapTargetNotScalar{},
}

// MapEntryFault is the part of an entry of --map-machines that cannot be read.
type MapEntryFault string

// The faults.
const (
	MapEntryForm  MapEntryFault = "form"
	MapEntryID    MapEntryFault = "id"
	MapEntryEmpty MapEntryFault = "empty"
	MapEntryUnit  MapEntryFault = "unit"
	MapEntryHost  MapEntryFault = "host"
)

// BadMapEntry is an entry of --map-machines that is not well formed.
type BadMapEntry struct {
	IsReason
	Entry string
	Fault MapEntryFault
}

// MapFileHasManyDocuments is an @FILE with a "---" in it.
type MapFileHasManyDocuments struct{ IsReason }

// MapFileNotAMapping is an @FILE that is empty, a list or a scalar.
type MapFileNotAMapping struct{ IsReason }

// MapKeywordNotBoolean is "existing" or "auto" in an @FILE, with some other value.
type MapKeywordNotBoolean struct {
	IsReason
	Keyword string
}

// MapTargetNotScalar is a line of an @FILE with no target, or with many.
type MapTargetNotScalar struct {
	IsReason
	BundleMachine string
}
