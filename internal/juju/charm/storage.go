package charm

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/juju/size"
)

// StorageType says what a charm expects to be given.
type StorageType string

// The types of storage.
const (
	StorageBlock      StorageType = "block"
	StorageFilesystem StorageType = "filesystem"
)

// Storage is a store that a charm declares. On Kubernetes, Juju refuses a refresh
// that changes any of these fields, even the description.
type Storage struct {
	Name        string
	Description string
	Type        StorageType
	Shared      bool
	ReadOnly    bool
	// CountMin and CountMax bound the instances for each unit. CountMax is -1 for no limit.
	CountMin int
	CountMax int
	// MinimumSize is in MiB.
	MinimumSize uint64
	Location    string
	Properties  []string
}

type storageYAML struct {
	Description string         `yaml:"description"`
	Type        string         `yaml:"type"`
	Shared      quotable[bool] `yaml:"shared"`
	ReadOnly    quotable[bool] `yaml:"read-only"`
	MinimumSize string         `yaml:"minimum-size"`
	Location    string         `yaml:"location"`
	Properties  []string       `yaml:"properties"`
	Multiple    struct {
		Range string `yaml:"range"`
	} `yaml:"multiple"`
}

func (doc storageYAML) storage(name string) (Storage, error) {
	s := Storage{
		Name: name, Description: doc.Description, Type: StorageType(doc.Type),
		Shared: doc.Shared.value, ReadOnly: doc.ReadOnly.value, Location: doc.Location,
	}
	if s.Type != StorageBlock && s.Type != StorageFilesystem {
		return Storage{}, fmt.Errorf("the type is block or filesystem, not %.80q", s.Type)
	}
	if len(doc.Properties) > 0 {
		s.Properties = doc.Properties
	}
	var err error
	if s.CountMin, s.CountMax, err = parseRange(cmp.Or(doc.Multiple.Range, "1")); err != nil {
		return Storage{}, err
	}
	if s.MinimumSize, err = parseSize(cmp.Or(doc.MinimumSize, "0")); err != nil {
		return Storage{}, fmt.Errorf("minimum-size: %w", err)
	}
	return s, nil
}

var sizePattern = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?)(?:([MGTPEZY])(?:i?B)?)?$`)

// parseSize reads a size as in a storage directive, or a plain number of MiB.
func parseSize(text string) (uint64, error) {
	parts := sizePattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%.80q is not a size such as 512M or 4G", text)
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	if err != nil {
		return 0, errors.New("the size is too large")
	}
	return size.InMiB(number, cmp.Or(parts[2], "M")[0])
}

// countRange allows nine digits, so that each number fits an int.
var countRange = regexp.MustCompile(`^([0-9]{1,9})(?:([-+])|-([0-9]{1,9}))?$`)

// parseRange reads N, N-M, or either of N+ and N-, which have no upper limit.
func parseRange(text string) (least, most int, err error) {
	parts := countRange.FindStringSubmatch(text)
	if parts == nil {
		return 0, 0, fmt.Errorf("the range is N, N-M or N+, not %.80q", text)
	}
	least, _ = strconv.Atoi(parts[1])
	if unlimited := parts[2] != ""; unlimited {
		return least, -1, nil
	}
	most, _ = strconv.Atoi(cmp.Or(parts[3], parts[1]))
	if most == 0 || most < least {
		return 0, 0, fmt.Errorf("the range %s allows no instance", text)
	}
	return least, most, nil
}
