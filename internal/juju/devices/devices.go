// Package devices reads the directives that give a unit on Kubernetes its devices,
// such as GPUs.
package devices

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Constraints is one device directive. The JSON encoding is the one that the API takes.
type Constraints struct {
	// Type is whatever the cluster calls the device, such as nvidia.com/gpu.
	Type  string
	Count int64
	// Attributes narrows the choice of devices. It is nil if there are none.
	Attributes map[string]string
}

// ParseConstraints reads TYPE, COUNT,TYPE or COUNT,TYPE,KEY=VALUE;KEY=VALUE.
func ParseConstraints(text string) (Constraints, error) {
	fields := strings.Split(text, ",")
	if len(fields) == 1 {
		return Constraints{Type: text, Count: 1}, nil
	}
	if len(fields) > 3 {
		return Constraints{}, errors.New("it has more than a count, a type and attributes")
	}
	count, err := strconv.ParseInt(fields[0], 10, 64)
	if err != nil || count <= 0 {
		return Constraints{}, fmt.Errorf("the count must be a whole number above zero, not %q", fields[0])
	}
	c := Constraints{Type: fields[1], Count: count}
	if len(fields) == 3 {
		if c.Attributes, err = parseAttributes(fields[2]); err != nil {
			return Constraints{}, err
		}
	}
	return c, nil
}

func parseAttributes(text string) (map[string]string, error) {
	attributes := map[string]string{}
	for attribute := range strings.SplitSeq(text, ";") {
		if strings.Count(attribute, "=") != 1 {
			return nil, fmt.Errorf("attribute %q is not written as key=value", attribute)
		}
		key, value, _ := strings.Cut(attribute, "=")
		attributes[key] = value
	}
	return attributes, nil
}

// String returns the directive as a bundle writes it, always with its count.
func (c Constraints) String() string {
	text := fmt.Sprintf("%d,%s", c.Count, c.Type)
	if len(c.Attributes) == 0 {
		return text
	}
	var attributes []string
	for _, key := range slices.Sorted(maps.Keys(c.Attributes)) {
		attributes = append(attributes, key+"="+c.Attributes[key])
	}
	return text + "," + strings.Join(attributes, ";")
}
