// Package storage reads the directives that say how much storage a unit gets, and
// from which pool.
package storage

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/size"
)

// Constraints is one storage directive. The JSON encoding is the one that the API
// takes in Deploy.
type Constraints struct {
	// Pool is empty for the model's default.
	Pool string
	// Size is that of each instance in MiB, or zero for the charm's default.
	Size uint64
	// Count is the number of instances.
	Count uint64
}

// Directive is constraints as they were written.
type Directive struct {
	Constraints
	// Uncounted marks one that is spelt just as Juju exports a directive for no instances,
	// such as loop,1024M. Juju reads that back as one instance.
	Uncounted bool
}

var (
	poolPattern  = regexp.MustCompile(`^[a-zA-Z][-?a-zA-Z0-9]*$`)
	countPattern = regexp.MustCompile(`^[0-9]+$`)
	sizePattern  = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?)([MGTPEZY])(?:i?B)?$`)
)

// ParseDirective reads a pool, a count and a size, such as ebs,2,10G. Their
// shapes tell them apart, so they may come in any order, and one is enough.
func ParseDirective(text string) (Directive, error) {
	c := Constraints{Count: 1}
	given := map[string]bool{}
	for field := range strings.SplitSeq(text, ",") {
		if field == "" {
			continue
		}
		kind, err := c.set(field)
		if err != nil {
			return Directive{}, err
		}
		if given[kind] {
			return Directive{}, fmt.Errorf("the %s is given twice", kind)
		}
		given[kind] = true
	}
	if len(given) == 0 {
		return Directive{}, errors.New("it needs a pool, a count or a size")
	}
	return Directive{Constraints: c, Uncounted: text == c.uncounted()}, nil
}

// set stores one field, and says which kind it was.
func (c *Constraints) set(field string) (kind string, err error) {
	switch {
	case poolPattern.MatchString(field):
		c.Pool = field
		return "pool", nil
	case countPattern.MatchString(field):
		c.Count, err = parseCount(field)
		return "count", err
	default:
		c.Size, err = parseSize(field)
		return "size", err
	}
}

func parseCount(field string) (uint64, error) {
	count, err := size.ParseCount(field)
	if err == nil && count == 0 {
		return 0, errors.New("the count must be above zero")
	}
	return count, err
}

func parseSize(field string) (uint64, error) {
	match := sizePattern.FindStringSubmatch(field)
	if match == nil {
		return 0, fmt.Errorf("%q is not a pool, a count, or a size such as 10G", field)
	}
	// The pattern leaves only overflow, which gives an infinity that InMiB refuses.
	number, _ := strconv.ParseFloat(match[1], 64)
	return size.InMiB(number, match[2][0])
}

// String returns the directive as a bundle writes it: [POOL,]COUNT[,SIZE].
func (c Constraints) String() string {
	text := strconv.FormatUint(c.Count, 10)
	if c.Pool != "" {
		text = c.Pool + "," + text
	}
	if c.Size > 0 {
		text += fmt.Sprintf(",%dM", c.Size)
	}
	return text
}

// String returns text that ParseDirective reads back as the same directive.
func (d Directive) String() string {
	if d.Uncounted {
		return d.uncounted()
	}
	return d.Constraints.String()
}

func (c Constraints) uncounted() string { return fmt.Sprintf("%s,%dM", c.Pool, c.Size) }
