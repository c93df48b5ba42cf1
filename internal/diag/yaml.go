package diag

var yamlFileReasons = []Reason{
	YAMLTooLarge{}, YAMLTooManyValues{}, YAMLTooManyDocuments{}, YAMLTooDeep{}, YAMLPastLimit{}, YAMLMergesTooMuch{},
	YAMLKeyNotScalar{}, YAMLMergeNotMapping{}, YAMLDuplicateKey{}, UnknownVariable{}, VariableRedeclared{},
}

// YAMLShape is the shape of a value in a file.
type YAMLShape string

// The shapes.
const (
	YAMLNull    YAMLShape = "null"
	YAMLScalar  YAMLShape = "scalar"
	YAMLList    YAMLShape = "list"
	YAMLMapping YAMLShape = "mapping"
)

// YAMLTooLarge is a file that is refused for its size, before it is parsed.
type YAMLTooLarge struct {
	IsReason
	MaxMiB int
}

// YAMLTooManyValues is a file whose punctuation suggests more values than can be parsed.
type YAMLTooManyValues struct {
	IsReason
	Max int
}

// YAMLTooManyDocuments is a file with more documents than are read.
type YAMLTooManyDocuments struct {
	IsReason
	Max int
}

// YAMLTooDeep is a value inside more lists and mappings than are read.
type YAMLTooDeep struct {
	IsReason
	Max int
}

// YAMLPastLimit is the value or alias at which all files together pass a limit.
// Only that limit is set.
type YAMLPastLimit struct {
	IsReason
	MaxValues, MaxMiB int
	// Aliased says that aliases have added to the total.
	Aliased bool
}

// YAMLMergesTooMuch is the mapping at which merge keys have copied too many values.
type YAMLMergesTooMuch struct {
	IsReason
	Max int
}

// YAMLKeyNotScalar is a list or a mapping in the place of a key, as in an unfilled template.
type YAMLKeyNotScalar struct {
	IsReason
	Got YAMLShape
}

// YAMLMergeNotMapping is a merge key whose value has no keys to merge.
type YAMLMergeNotMapping struct {
	IsReason
	Got YAMLShape
}

// YAMLDuplicateKey is a key that one mapping has twice.
type YAMLDuplicateKey struct {
	IsReason
	Key       string
	FirstLine int
	// LastCounts marks a duplicate that is tolerated.
	LastCounts bool
}

// UnknownVariable is a --var that matches no variable of any file.
type UnknownVariable struct {
	IsReason
	Name         string
	Alternatives Alternatives
}

// VariableRedeclared is a variable to which a later document gives another value.
type VariableRedeclared struct {
	IsReason
	Name    string
	FirstAt Pos
}
