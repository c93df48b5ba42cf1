package diag

var bundleValueReasons = []Reason{
	WrongValueShape{}, UnreadableValue{}, UnreadableConstraints{}, EmptyListItem{}, ValueNotBoolean{},
	ValueNotUTF8{}, IncludeFailed{}, InvalidDirectiveName{}, UnnamedResource{}, InvalidAnnotationKey{},
}

// BundleField says which value of a bundle is meant. It is the value's key as it is
// typed, such as "num_units", or else one of the constants below.
type BundleField string

// The values that a key of the format does not name well enough.
const (
	BundleTypeField       BundleField = "bundle-type"
	CIDRField             BundleField = "cidr"
	ConstraintField       BundleField = "constraint"
	DeviceDirectiveField  BundleField = "device-directive"
	EndpointField         BundleField = "endpoint"
	OfferURLField         BundleField = "offer-url"
	SecretContentField    BundleField = "secret-content"
	SpaceField            BundleField = "space"
	StorageDirectiveField BundleField = "storage-directive"
)

// The values whose keys the user chooses.
const (
	AnnotationField    BundleField = "annotation"
	ModelConfigField   BundleField = "model-config-key"
	OptionField        BundleField = "option"
	PoolAttributeField BundleField = "pool-attribute"
	ParameterField     BundleField = "parameter"
	ResourceField      BundleField = "resource"
	SecretKeyField     BundleField = "secret-key"
)

// BundleValue is a field, with its key if the user chooses that.
type BundleValue struct {
	Field BundleField
	Key   string
}

// WrongValueShape is a value of one shape where the format has another.
type WrongValueShape struct {
	IsReason
	Value     BundleValue
	Want, Got YAMLShape
}

// UnreadableValue is text that the parser for its field refuses. No such field holds a secret.
type UnreadableValue struct {
	IsReason
	Field       BundleField
	Text, Cause string
}

// UnreadableConstraints are constraints that Juju would refuse.
type UnreadableConstraints struct {
	IsReason
	Cause string
}

// EmptyListItem is a blank in a list of spaces, CIDRs or endpoints.
type EmptyListItem struct {
	IsReason
	Field BundleField
}

// ValueNotBoolean is text that YAML 1.1 reads as neither true nor false.
type ValueNotBoolean struct {
	IsReason
	Field BundleField
}

// ValueNotUTF8 is binary data, written or included, where Juju takes only text.
type ValueNotUTF8 struct {
	IsReason
	Value BundleValue
}

// IncludeFailed is a value that stands for a file which cannot be read.
type IncludeFailed struct {
	IsReason
	Value BundleValue
	Cause string
}

// InvalidDirectiveName is a storage or device directive under a name that no charm can declare.
type InvalidDirectiveName struct {
	IsReason
	Field BundleField
	Name  string
}

// UnnamedResource is a resource under an empty key.
type UnnamedResource struct{ IsReason }

// InvalidAnnotationKey is a key that is empty, or that holds a dot.
type InvalidAnnotationKey struct {
	IsReason
	Key string
}
