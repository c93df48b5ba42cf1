// Package size reads the amounts in constraints, hardware and storage directives.
// Juju counts every size in MiB.
package size

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// units are in rising order, and each is 1024 of the one before.
const units = "MGTPEZY"

// Parse reads a size as constraints and hardware write it: a number, and then M, G,
// T, P or nothing, which is M. An empty text is zero.
func Parse(text string) (uint64, error) {
	if text == "" {
		return 0, nil
	}
	digits, unit := text, byte('M')
	if last := len(text) - 1; strings.ContainsAny(text[last:], "MGTP") {
		digits, unit = text[:last], text[last]
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || number < 0 || math.IsNaN(number) {
		return 0, fmt.Errorf("%q is not a size such as 512M or 4G", text)
	}
	return InMiB(number, unit)
}

// InMiB converts a number, which is not negative, of one of the units from M to Y.
// It rounds up, so that nothing gets less than it asked for.
func InMiB(number float64, unit byte) (uint64, error) {
	mib := math.Ceil(math.Ldexp(number, 10*strings.IndexByte(units, unit)))
	if mib >= 1<<64 {
		return 0, errors.New("the size is too large")
	}
	return uint64(mib), nil
}

// ParseCount reads an amount with no unit, such as of cores. An empty text is zero.
func ParseCount(text string) (uint64, error) {
	if text == "" {
		return 0, nil
	}
	count, err := strconv.ParseUint(text, 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, errors.New("the number is too large")
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number of zero or more", text)
	}
	return count, nil
}
