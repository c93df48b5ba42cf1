package constraints

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/arch"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/size"
)

// The keys of constraints.
const (
	Arch             = "arch"
	Container        = "container"
	Cores            = "cores"
	CpuPower         = "cpu-power"
	InstanceRole     = "instance-role"
	InstanceType     = "instance-type"
	Mem              = "mem"
	RootDisk         = "root-disk"
	RootDiskSource   = "root-disk-source"
	Tags             = "tags"
	Spaces           = "spaces"
	VirtType         = "virt-type"
	Zones            = "zones"
	AllocatePublicIP = "allocate-public-ip"
	ImageID          = "image-id"
)

// attributes is in the order in which Juju prints them.
var attributes = []attribute{
	newAttribute(Arch, func(v *Value) **string { return &v.Arch }, arch.Parse, formatText),
	newAttribute(Container, func(v *Value) **instance.ContainerType { return &v.Container }, parseContainer, formatText),
	newAttribute(Cores, func(v *Value) **uint64 { return &v.CpuCores }, size.ParseCount, formatCount),
	newAttribute(CpuPower, func(v *Value) **uint64 { return &v.CpuPower }, size.ParseCount, formatCount),
	newAttribute(InstanceRole, func(v *Value) **string { return &v.InstanceRole }, parseText, formatText),
	newAttribute(InstanceType, func(v *Value) **string { return &v.InstanceType }, parseText, formatText),
	newAttribute(Mem, func(v *Value) **uint64 { return &v.Mem }, size.Parse, formatSize),
	newAttribute(RootDisk, func(v *Value) **uint64 { return &v.RootDisk }, size.Parse, formatSize),
	newAttribute(RootDiskSource, func(v *Value) **string { return &v.RootDiskSource }, parseText, formatText),
	newAttribute(Tags, func(v *Value) **[]string { return &v.Tags }, parseList, formatList),
	newAttribute(Spaces, func(v *Value) **[]string { return &v.Spaces }, parseSpaces, formatList),
	newAttribute(VirtType, func(v *Value) **string { return &v.VirtType }, parseText, formatText),
	newAttribute(Zones, func(v *Value) **[]string { return &v.Zones }, parseList, formatList),
	newAttribute(AllocatePublicIP, func(v *Value) **bool { return &v.AllocatePublicIP }, parseBool, strconv.FormatBool),
	newAttribute(ImageID, func(v *Value) **string { return &v.ImageID }, parseText, formatText),
}

// attribute handles one field of a Value, whatever its type.
type attribute struct {
	key    string
	stated func(*Value) bool
	set    func(v *Value, text string) error
	// format is only for a field that is stated.
	format func(*Value) string
	copy   func(to, from *Value)
}

func newAttribute[T any](key string, field func(*Value) **T, parse func(string) (T, error), format func(T) string) attribute {
	return attribute{
		key:    key,
		stated: func(v *Value) bool { return *field(v) != nil },
		set: func(v *Value, text string) error {
			value, err := parse(text)
			*field(v) = &value
			return err
		},
		format: func(v *Value) string { return format(**field(v)) },
		copy:   func(to, from *Value) { *field(to) = *field(from) },
	}
}

func parseText(text string) (string, error) { return text, nil }

func parseContainer(text string) (instance.ContainerType, error) {
	switch container := instance.ContainerType(text); container {
	case "", instance.LXD, instance.KVM, instance.None:
		return container, nil
	default:
		return "", fmt.Errorf("%q is not one of lxd, kvm, none", text)
	}
}

func parseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return value, nil
}

// parseList never returns nil, which JSON would send as null: as not stated.
func parseList(text string) ([]string, error) {
	if text == "" {
		return []string{}, nil
	}
	return strings.Split(text, ","), nil
}

func parseSpaces(text string) ([]string, error) {
	spaces, err := parseList(text)
	for _, space := range spaces {
		if name := strings.TrimPrefix(space, exclude); !names.IsValidSpace(name) {
			return nil, fmt.Errorf("%q is not a valid space name", name)
		}
	}
	return spaces, err
}

func formatText[T ~string](text T) string { return string(text) }

func formatList(items []string) string { return strings.Join(items, ",") }

// formatCount prints zero as nothing, since both mean any amount.
func formatCount(count uint64) string {
	if count == 0 {
		return ""
	}
	return strconv.FormatUint(count, 10)
}

func formatSize(mib uint64) string {
	if mib == 0 {
		return ""
	}
	return formatCount(mib) + "M"
}
