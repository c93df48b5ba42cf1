package value

import (
	"math"
	"strconv"
	"strings"
)

// sizeUnits rise by a factor of 1024.
const sizeUnits = "MGTPEZY"

var sizePattern = whole(`([0-9]+(?:\.[0-9]+)?)(?:([` + sizeUnits + `])(?:i?B)?)?`)

// ParseSize reads a size such as "512", "1.5G" or "8GiB", and returns it in
// MiB, rounded up.
func ParseSize(s string) (uint64, error) {
	if m := sizePattern.FindStringSubmatch(s); m != nil {
		if size, ok := mebibytes(m[1], m[2]); ok {
			return size, nil
		}
	}
	return 0, notValid("size", s)
}

// parseConstraintSize differs from ParseSize in taking any float, but fewer
// units and no "B".
func parseConstraintSize(s string) (uint64, error) {
	number := strings.TrimRight(s, "MGTP")
	if unit := s[len(number):]; len(unit) <= 1 {
		if size, ok := mebibytes(number, unit); ok {
			return size, nil
		}
	}
	return 0, notValid("size", s)
}

// mebibytes takes an empty unit as MiB.
func mebibytes(number, unit string) (uint64, bool) {
	f, err := strconv.ParseFloat(number, 64)
	f = math.Ceil(math.Ldexp(f, 10*strings.Index(sizeUnits, unit)))
	if err != nil || math.IsNaN(f) || f < 0 || f >= math.MaxUint64 {
		return 0, false
	}
	return uint64(f), true
}
