package value

import (
	"fmt"
	"strings"
)

// Kind is what a tag names, and the word that it starts with.
type Kind string

// The kinds of tag.
const (
	ApplicationKind Kind = "application"
	CloudKind       Kind = "cloud"
	ControllerKind  Kind = "controller"
	FilesystemKind  Kind = "filesystem"
	MachineKind     Kind = "machine"
	ModelKind       Kind = "model"
	SpaceKind       Kind = "space"
	StorageKind     Kind = "storage"
	UnitKind        Kind = "unit"
	UserKind        Kind = "user"
	VolumeKind      Kind = "volume"
)

// Tag returns the tag of an entity: UnitKind.Tag("db/0") is "unit-db-0".
func (k Kind) Tag(id string) string {
	if k == UserKind {
		id = strings.TrimSuffix(id, "@local")
	}
	return string(k) + "-" + strings.ReplaceAll(id, "/", "-")
}

// ID is the inverse of Tag. It refuses a tag of another kind.
func (k Kind) ID(tag string) (string, error) {
	kind, id, err := ParseTag(tag)
	if err != nil || kind != k {
		return "", fmt.Errorf("%q is not a valid %s tag", tag, k)
	}
	return id, nil
}

// ParseTag reads a tag of any kind.
func ParseTag(tag string) (kind Kind, id string, err error) {
	prefix, rest, _ := strings.Cut(tag, "-")
	id, ok := Kind(prefix).decode(rest)
	if !ok || strings.Contains(tag, "/") {
		return "", "", fmt.Errorf("%q is not a valid tag", tag)
	}
	return Kind(prefix), id, nil
}

// decode turns what follows the kind in a tag into an ID.
func (k Kind) decode(s string) (id string, ok bool) {
	switch k {
	case ApplicationKind:
		return s, IsName(s)
	case CloudKind:
		return s, s != ""
	case ControllerKind, ModelKind:
		return s, IsUUID(s)
	case SpaceKind:
		return s, IsSpace(s)
	case UserKind:
		return strings.TrimSuffix(s, "@local"), IsUser(s)
	case MachineKind:
		id = strings.ReplaceAll(s, "-", "/")
		return id, IsMachine(id)
	case UnitKind, StorageKind:
		id = restoreLastSlash(s)
		return id, IsUnit(id)
	case FilesystemKind, VolumeKind:
		// The host is a unit, whose name may hold hyphens, or else a machine or nothing.
		if id = restoreLastSlash(restoreLastSlash(s)); volumePattern.MatchString(id) {
			return id, true
		}
		id = strings.ReplaceAll(s, "-", "/")
		return id, volumePattern.MatchString(id)
	}
	return "", false
}

func restoreLastSlash(s string) string {
	i := strings.LastIndex(s, "-")
	if i < 0 {
		return s
	}
	return s[:i] + "/" + s[i+1:]
}
