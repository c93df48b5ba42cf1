package charm

import "errors"

// Format is the generation of a charm's metadata.
type Format int

// The formats, from the oldest.
const (
	FormatUnknown Format = iota
	// FormatV1 lists series in metadata.yaml.
	FormatV1
	// FormatV2 lists bases in manifest.yaml.
	FormatV2
)

// MetaFormat returns the format of a charm. The manifest may be nil.
func MetaFormat(meta *Meta, manifest *Manifest) Format {
	if manifest.hasBases() && len(meta.Series) == 0 {
		return FormatV2
	}
	return FormatV1
}

// CheckFormat refuses metadata that needs a manifest which the charm lacks.
func CheckFormat(meta *Meta, manifest *Manifest) error {
	if MetaFormat(meta, manifest) == FormatV1 && (meta.Assumes != nil || len(meta.Containers) > 0) {
		return errors.New(`a charm with "assumes" or "containers" needs a manifest.yaml that lists its bases`)
	}
	return nil
}
