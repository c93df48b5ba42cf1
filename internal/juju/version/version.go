// Package version reads and orders the versions of Juju.
package version

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// Number is a version, such as 3.6.11 or 4.0-beta7. In JSON and YAML it is a string.
type Number struct {
	Major, Minor int
	// Tag marks a version that comes before the release, such as "beta". Patch then
	// counts the versions with that tag.
	Tag          string
	Patch, Build int
}

// Zero stands for a version that is not known.
var Zero = Number{}

// digits is short enough to fit any int.
const digits = `([0-9]{1,9})`

// Both patterns capture the major, minor, tag, patch and build, in that order.
var (
	fullPattern  = regexp.MustCompile(`^` + digits + `\.` + digits + `(?:\.|-([a-z]+))` + digits + `(?:\.` + digits + `)?$`)
	shortPattern = regexp.MustCompile(`^` + digits + `(?:\.` + digits + `(?:-([a-z]+))?)?()()$`)
)

// Parse reads MAJOR.MINOR.PATCH or MAJOR.MINOR-TAGPATCH, and then .BUILD if there is one.
func Parse(text string) (Number, error) {
	return parse(fullPattern, text)
}

// ParseLoose is Parse for a charm's "assumes", where a version may stop short, as
// 3, 3.4 and 3.4-beta do. The numbers that it leaves out are zero.
func ParseLoose(text string) (Number, error) {
	if n, err := parse(shortPattern, text); err == nil {
		return n, nil
	}
	return Parse(text)
}

// MustParse is Parse for a text that is known to be valid.
func MustParse(text string) Number {
	n, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return n
}

func parse(pattern *regexp.Regexp, text string) (Number, error) {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return Number{}, fmt.Errorf("%q is not a version such as 3.6.11 or 4.0-beta7", text)
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(match[i]) // Only a part that was left out fails, and that is zero.
		return n
	}
	return Number{Major: number(1), Minor: number(2), Tag: match[3], Patch: number(4), Build: number(5)}, nil
}

// String returns the version as Juju prints it, without a build of zero.
func (n Number) String() string {
	separator := "."
	if n.Tag != "" {
		separator = "-" + n.Tag
	}
	text := fmt.Sprintf("%d.%d%s%d", n.Major, n.Minor, separator, n.Patch)
	if n.Build > 0 {
		text += "." + strconv.Itoa(n.Build)
	}
	return text
}

// Compare returns -1, 0 or +1 as n is older than other, the same, or newer.
func (n Number) Compare(other Number) int {
	return cmp.Or(
		cmp.Compare(n.Major, other.Major),
		cmp.Compare(n.Minor, other.Minor),
		compareTags(n.Tag, other.Tag),
		cmp.Compare(n.Patch, other.Patch),
		cmp.Compare(n.Build, other.Build),
	)
}

// compareTags orders tags as text, except that a release, which has none, is last.
func compareTags(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// MarshalText implements encoding.TextMarshaler.
func (n Number) MarshalText() ([]byte, error) {
	return []byte(n.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Number) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err != nil {
		return err
	}
	*n = parsed
	return nil
}
