package charm

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// The types of storage.
const (
	BlockStorage      = "block"
	FilesystemStorage = "filesystem"
)

// Storage is a store that a charm declares.
type Storage struct {
	Name        string `yaml:"-"`
	Description string
	Type        string
	Shared      bool
	ReadOnly    bool `yaml:"read-only"`
	Location    string
	Properties  []string
	CountMin    int    `yaml:"-"`
	CountMax    int    `yaml:"-"` // Or -1 for no limit.
	MinimumSize uint64 `yaml:"-"` // In MiB.
}

// UnmarshalYAML reads the range and the size from their text.
func (s *Storage) UnmarshalYAML(unmarshal func(any) error) (err error) {
	type plain Storage
	if err := unmarshal((*plain)(s)); err != nil {
		return err
	}
	var text struct {
		MinimumSize string `yaml:"minimum-size"`
		Multiple    struct{ Range string }
	}
	if err := unmarshal(&text); err != nil {
		return err
	}
	if s.MinimumSize, err = value.ParseSize(cmp.Or(text.MinimumSize, "0")); err != nil {
		return err
	}
	s.CountMin, s.CountMax, err = parseRange(cmp.Or(text.Multiple.Range, "1"))
	return err
}

var rangePattern = regexp.MustCompile(`^([0-9]{1,9})(?:-([0-9]{1,9})|([-+]))?$`)

// parseRange reads N, N-M, N+ or N-.
func parseRange(s string) (least, most int, err error) {
	m := rangePattern.FindStringSubmatch(s)
	if m == nil {
		return 0, 0, fmt.Errorf("storage range %q not valid", s)
	}
	least, _ = strconv.Atoi(m[1]) // The pattern admits only numbers that fit.
	if m[3] != "" {
		return least, -1, nil
	}
	most, _ = strconv.Atoi(cmp.Or(m[2], m[1]))
	if most < max(least, 1) {
		return 0, 0, fmt.Errorf("storage range %q not valid", s)
	}
	return least, most, nil
}

func (s Storage) check() error {
	switch {
	case s.Type != BlockStorage && s.Type != FilesystemStorage:
		return fmt.Errorf("storage %q: type %q not valid", s.Name, s.Type)
	case s.Type == BlockStorage && s.Location != "":
		return fmt.Errorf(`storage %q: location may not be specified for "type: block"`, s.Name)
	}
	return nil
}
