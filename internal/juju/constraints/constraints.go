// Package constraints reads, prints and combines what an application or a machine
// asks of its hardware.
package constraints

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/arch"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
)

// Value is a set of constraints. A field that is not stated is nil. One that is
// stated and empty, as in "mem=", is not the same: it cancels the model's value.
//
// Sizes are in MiB. The JSON encoding is the one that the API uses.
type Value struct {
	Arch           *string                 `json:"arch,omitempty"`
	Container      *instance.ContainerType `json:"container,omitempty"`
	CpuCores       *uint64                 `json:"cores,omitempty"`
	CpuPower       *uint64                 `json:"cpu-power,omitempty"`
	Mem            *uint64                 `json:"mem,omitempty"`
	RootDisk       *uint64                 `json:"root-disk,omitempty"`
	RootDiskSource *string                 `json:"root-disk-source,omitempty"`
	Tags           *[]string               `json:"tags,omitempty"`
	InstanceRole   *string                 `json:"instance-role,omitempty"`
	InstanceType   *string                 `json:"instance-type,omitempty"`
	// Spaces has a ^ before each space that the machine must not be in.
	Spaces           *[]string `json:"spaces,omitempty"`
	VirtType         *string   `json:"virt-type,omitempty"`
	Zones            *[]string `json:"zones,omitempty"`
	AllocatePublicIP *bool     `json:"allocate-public-ip,omitempty"`
	ImageID          *string   `json:"image-id,omitempty"`
}

const exclude = "^"

// String returns the constraints as Juju prints them.
func (v Value) String() string {
	return strings.Join(v.Words(), " ")
}

// Words returns key=value for each stated constraint, as String prints it. All
// spellings of a constraint, such as mem=1G and mem=1024, give the same word.
func (v Value) Words() []string {
	var words []string
	for _, a := range attributes {
		if a.stated(&v) {
			words = append(words, a.key+"="+strings.ReplaceAll(a.format(&v), " ", escapedSpace))
		}
	}
	return words
}

// Keys returns the keys that are stated, even if their values are empty.
func (v Value) Keys() []string {
	var keys []string
	for _, a := range attributes {
		if a.stated(&v) {
			keys = append(keys, a.key)
		}
	}
	return keys
}

// IsEmpty reports whether nothing is stated.
func (v Value) IsEmpty() bool {
	return v == Value{}
}

// Or returns v, with the value from fallback for each key that v does not state.
// This is how a model's constraints complete an application's.
func (v Value) Or(fallback Value) Value {
	for _, a := range attributes {
		if !a.stated(&v) {
			a.copy(&v, &fallback)
		}
	}
	return v
}

// Canonical returns v with its lists in order and without repeats. Constraints that
// ask for the same thing then print alike.
func (v Value) Canonical() Value {
	sorted := func(list *[]string) *[]string {
		if list == nil || len(*list) == 0 {
			return list
		}
		return new(slices.Compact(slices.Sorted(slices.Values(*list))))
	}
	v.Tags, v.Spaces, v.Zones = sorted(v.Tags), sorted(v.Spaces), sorted(v.Zones)
	return v
}

// Equal reports whether v and other ask for the same thing.
func (v Value) Equal(other Value) bool {
	return v.Canonical().String() == other.Canonical().String()
}

// HasArch reports whether an architecture is asked for.
func (v Value) HasArch() bool { return v.Arch != nil && *v.Arch != "" }

// HasImageID reports whether an image is asked for.
func (v Value) HasImageID() bool { return v.ImageID != nil && *v.ImageID != "" }

// HasSpaces reports whether any space is asked for, or excluded.
func (v Value) HasSpaces() bool { return v.Spaces != nil && len(*v.Spaces) > 0 }

// HasZones reports whether any zone is asked for.
func (v Value) HasZones() bool { return v.Zones != nil && len(*v.Zones) > 0 }

// ArchOrDefault returns the architecture that is asked for, or else Juju's default.
func (v Value) ArchOrDefault() string {
	if v.HasArch() {
		return *v.Arch
	}
	return arch.DefaultArchitecture
}

// IncludeSpaces returns the spaces that the machine must be in.
func (v Value) IncludeSpaces() []string {
	included, _ := v.splitSpaces()
	return included
}

// ExcludeSpaces returns the spaces that the machine must not be in.
func (v Value) ExcludeSpaces() []string {
	_, excluded := v.splitSpaces()
	return excluded
}

func (v Value) splitSpaces() (included, excluded []string) {
	if v.Spaces == nil {
		return nil, nil
	}
	for _, space := range *v.Spaces {
		if name, isExcluded := strings.CutPrefix(space, exclude); isExcluded {
			excluded = append(excluded, name)
		} else {
			included = append(included, name)
		}
	}
	return included, excluded
}
