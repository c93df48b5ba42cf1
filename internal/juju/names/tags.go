package names

import (
	"fmt"
	"strings"
)

// ApplicationTag returns the tag of an application: application-db.
func ApplicationTag(name string) string { return tagOf("application", name) }

// UnitTag returns the tag of a unit: unit-db-0.
func UnitTag(name string) string { return tagOf("unit", name) }

// MachineTag returns the tag of a machine: machine-3-lxd-0.
func MachineTag(id string) string { return tagOf("machine", id) }

// ModelTag returns the tag of the model with a UUID.
func ModelTag(uuid string) string { return tagOf("model", uuid) }

// UserTag returns the tag of a user: user-ann@external.
func UserTag(name string) string { return tagOf("user", UserID(name)) }

func tagOf(kind, id string) string {
	return kind + "-" + strings.ReplaceAll(id, "/", "-")
}

// ParseApplicationTag returns the name of the application that a tag refers to.
func ParseApplicationTag(tag string) (string, error) {
	return parseTag(tag, "application", unchanged, IsValidApplication)
}

// ParseUnitTag returns the name of the unit that a tag refers to.
func ParseUnitTag(tag string) (string, error) {
	return parseTag(tag, "unit", numberedID, IsValidUnit)
}

// ParseModelTag returns the UUID of the model that a tag refers to.
func ParseModelTag(tag string) (string, error) {
	return parseTag(tag, "model", unchanged, IsValidUUID)
}

// ParseStorageTag returns the ID of the storage instance that a tag refers to.
func ParseStorageTag(tag string) (string, error) {
	return parseTag(tag, "storage", numberedID, IsValidStorage)
}

// ParseFilesystemTag returns the ID of the filesystem that a tag refers to. That is
// a number, which follows a machine's ID or a unit's name if it is bound to one.
func ParseFilesystemTag(tag string) (string, error) {
	return parseTag(tag, "filesystem", diskID, diskPattern.MatchString)
}

// ParseVolumeTag is ParseFilesystemTag for a volume.
func ParseVolumeTag(tag string) (string, error) {
	return parseTag(tag, "volume", diskID, diskPattern.MatchString)
}

// parseTag takes the kind off a tag. A tag has hyphens where its ID has slashes,
// and toID puts those back.
func parseTag(tag, kind string, toID func(string) string, isValid func(string) bool) (string, error) {
	rest, ofKind := strings.CutPrefix(tag, kind+"-")
	id := toID(rest)
	if !ofKind || strings.Contains(rest, "/") || !isValid(id) {
		return "", fmt.Errorf("%q is not a valid %s tag", tag, kind)
	}
	return id, nil
}

func unchanged(rest string) string { return rest }

// numberedID changes only the last hyphen, since the name may have its own.
func numberedID(rest string) string {
	i := strings.LastIndexByte(rest, '-')
	if i < 0 {
		return rest
	}
	return rest[:i] + "/" + rest[i+1:]
}

func diskID(rest string) string {
	if ofUnit := numberedID(numberedID(rest)); diskPattern.MatchString(ofUnit) {
		return ofUnit
	}
	return strings.ReplaceAll(rest, "-", "/")
}
