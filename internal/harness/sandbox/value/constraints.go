package value

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Constraints is a set of constraints, and its JSON is their form on the wire.
// A nil field is absent. One that points at a zero value is stated as empty,
// which overrides the model's. Fields are replaced, never written through, so
// copies may share them.
type Constraints struct {
	Arch             *string   `json:"arch,omitempty"`
	Container        *string   `json:"container,omitempty"`
	Cores            *uint64   `json:"cores,omitempty"`
	CPUPower         *uint64   `json:"cpu-power,omitempty"`
	InstanceRole     *string   `json:"instance-role,omitempty"`
	InstanceType     *string   `json:"instance-type,omitempty"`
	Mem              *uint64   `json:"mem,omitempty"`       // In MiB.
	RootDisk         *uint64   `json:"root-disk,omitempty"` // In MiB.
	RootDiskSource   *string   `json:"root-disk-source,omitempty"`
	Tags             *[]string `json:"tags,omitempty"`
	Spaces           *[]string `json:"spaces,omitempty"`
	VirtType         *string   `json:"virt-type,omitempty"`
	Zones            *[]string `json:"zones,omitempty"`
	AllocatePublicIP *bool     `json:"allocate-public-ip,omitempty"`
	ImageID          *string   `json:"image-id,omitempty"`
}

// A constraint reads and prints one field of a Constraints.
type constraint struct {
	key   string
	parse func(text string) error
	print func() (text string, stated bool)
}

// fields lists the constraints in printing order.
func (c *Constraints) fields() []constraint {
	return []constraint{
		textField("arch", &c.Arch),
		textField("container", &c.Container),
		countField("cores", &c.Cores),
		countField("cpu-power", &c.CPUPower),
		textField("instance-role", &c.InstanceRole),
		textField("instance-type", &c.InstanceType),
		sizeField("mem", &c.Mem),
		sizeField("root-disk", &c.RootDisk),
		textField("root-disk-source", &c.RootDiskSource),
		listField("tags", &c.Tags),
		listField("spaces", &c.Spaces),
		textField("virt-type", &c.VirtType),
		listField("zones", &c.Zones),
		field("allocate-public-ip", &c.AllocatePublicIP, strconv.ParseBool, strconv.FormatBool),
		textField("image-id", &c.ImageID),
	}
}

// ParseConstraints reads words of the form key=value.
func ParseConstraints(s string) (Constraints, error) {
	const escapedSpace = "\x00"
	var c Constraints
	for word := range strings.FieldsSeq(strings.ReplaceAll(s, `\ `, escapedSpace)) {
		key, text, ok := strings.Cut(strings.ReplaceAll(word, escapedSpace, " "), "=")
		if !ok || key == "" {
			return Constraints{}, fmt.Errorf("malformed constraint %q", word)
		}
		if err := c.set(key, text); err != nil {
			return Constraints{}, err
		}
	}
	if err := c.Validate(); err != nil {
		return Constraints{}, err
	}
	return c, nil
}

func (c *Constraints) set(key, text string) error {
	if key == "cpu-cores" {
		key = "cores"
	}
	fields := c.fields()
	i := slices.IndexFunc(fields, func(f constraint) bool { return f.key == key })
	if i < 0 {
		return fmt.Errorf("unknown constraint %q", key)
	}
	if _, stated := fields[i].print(); stated {
		return fmt.Errorf("bad %q constraint: already set", key)
	}
	if key == "allocate-public-ip" && text == "" {
		return nil // An empty value would otherwise mean false.
	}
	if err := fields[i].parse(text); err != nil {
		return fmt.Errorf("bad %q constraint: %w", key, err)
	}
	return nil
}

// Validate checks the values that a field's type does not, as is needed for
// constraints that came as JSON.
func (c Constraints) Validate() error {
	if arch := c.Architecture(); arch != "" && !IsArchitecture(arch) {
		return fmt.Errorf(`bad "arch" constraint: %q not recognized`, arch)
	}
	if c.Container != nil && !slices.Contains([]string{"", "none", "lxd", "kvm"}, *c.Container) {
		return fmt.Errorf(`bad "container" constraint: invalid container type %q`, *c.Container)
	}
	if c.Spaces == nil {
		return nil
	}
	for _, space := range *c.Spaces {
		if !IsSpace(strings.TrimPrefix(space, "^")) {
			return fmt.Errorf(`bad "spaces" constraint: %q is not a valid space name`, space)
		}
	}
	return nil
}

// String prints the stated constraints in Juju's order.
func (c Constraints) String() string {
	var words []string
	for _, f := range c.fields() {
		if text, stated := f.print(); stated {
			words = append(words, f.key+"="+strings.ReplaceAll(text, " ", `\ `))
		}
	}
	return strings.Join(words, " ")
}

// IsEmpty reports whether nothing is stated.
func (c Constraints) IsEmpty() bool { return c == Constraints{} }

// Architecture returns the arch constraint, or "" if it is absent or empty.
func (c Constraints) Architecture() string {
	if c.Arch == nil {
		return ""
	}
	return *c.Arch
}

// WithFallback returns c, with each absent constraint taken from fallback. That
// is how an application's constraints combine with the model's.
func (c Constraints) WithFallback(fallback Constraints) Constraints {
	return Constraints{
		Arch:             cmp.Or(c.Arch, fallback.Arch),
		Container:        cmp.Or(c.Container, fallback.Container),
		Cores:            cmp.Or(c.Cores, fallback.Cores),
		CPUPower:         cmp.Or(c.CPUPower, fallback.CPUPower),
		InstanceRole:     cmp.Or(c.InstanceRole, fallback.InstanceRole),
		InstanceType:     cmp.Or(c.InstanceType, fallback.InstanceType),
		Mem:              cmp.Or(c.Mem, fallback.Mem),
		RootDisk:         cmp.Or(c.RootDisk, fallback.RootDisk),
		RootDiskSource:   cmp.Or(c.RootDiskSource, fallback.RootDiskSource),
		Tags:             cmp.Or(c.Tags, fallback.Tags),
		Spaces:           cmp.Or(c.Spaces, fallback.Spaces),
		VirtType:         cmp.Or(c.VirtType, fallback.VirtType),
		Zones:            cmp.Or(c.Zones, fallback.Zones),
		AllocatePublicIP: cmp.Or(c.AllocatePublicIP, fallback.AllocatePublicIP),
		ImageID:          cmp.Or(c.ImageID, fallback.ImageID),
	}
}

func field[T any](key string, target **T, parse func(string) (T, error), format func(T) string) constraint {
	return constraint{
		key: key,
		parse: func(text string) error {
			v, err := parse(text)
			*target = &v
			return err
		},
		print: func() (string, bool) {
			if *target == nil {
				return "", false
			}
			return format(**target), true
		},
	}
}

func textField(key string, target **string) constraint {
	return field(key, target, func(s string) (string, error) { return s, nil }, func(s string) string { return s })
}

func listField(key string, target **[]string) constraint {
	split := func(s string) ([]string, error) {
		if s == "" {
			return []string{}, nil
		}
		return strings.Split(s, ","), nil
	}
	return field(key, target, split, func(list []string) string { return strings.Join(list, ",") })
}

func countField(key string, target **uint64) constraint {
	return numberField(key, target, "", func(s string) (uint64, error) {
		n, err := strconv.ParseUint(s, 10, 64)
		if err != nil {
			return 0, errors.New("must be a non-negative integer")
		}
		return n, nil
	})
}

func sizeField(key string, target **uint64) constraint {
	return numberField(key, target, "M", parseConstraintSize)
}

// numberField reads an empty value as zero, and prints zero as empty.
func numberField(key string, target **uint64, unit string, parse func(string) (uint64, error)) constraint {
	format := func(n uint64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatUint(n, 10) + unit
	}
	return field(key, target, func(s string) (uint64, error) { return parse(cmp.Or(s, "0")) }, format)
}
