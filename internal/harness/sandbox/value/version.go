package value

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// Version is a version of Juju, such as 3.6.11 or 4.0-beta7.
type Version struct {
	Major, Minor int
	Tag          string
	Patch, Build int
}

const versionPart = `([0-9]{1,9})`

// Both patterns capture the fields of a Version, in order.
var (
	versionPattern      = whole(versionPart + `\.` + versionPart + `(?:\.|-([a-z]+))` + versionPart + `(?:\.` + versionPart + `)?`)
	shortVersionPattern = whole(versionPart + `(?:\.` + versionPart + `(?:-([a-z]+))?)?()()`)
)

// ParseVersion reads MAJOR.MINOR.PATCH[.BUILD] or MAJOR.MINOR-TAGPATCH[.BUILD].
func ParseVersion(s string) (Version, error) { return parseVersion(s, versionPattern) }

// ParseLooseVersion also reads the short forms of a charm's assumes, such as
// "3" and "3.4-beta".
func ParseLooseVersion(s string) (Version, error) {
	if shortVersionPattern.MatchString(s) {
		return parseVersion(s, shortVersionPattern)
	}
	return ParseVersion(s)
}

func parseVersion(s string, pattern *regexp.Regexp) (Version, error) {
	m := pattern.FindStringSubmatch(s)
	if m == nil {
		return Version{}, notValid("version", s)
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // Only an absent part fails, and that is 0.
		return n
	}
	return Version{Major: number(m[1]), Minor: number(m[2]), Tag: m[3], Patch: number(m[4]), Build: number(m[5])}, nil
}

// String prints the version, leaving out a build of 0.
func (v Version) String() string {
	separator := "."
	if v.Tag != "" {
		separator = "-" + v.Tag
	}
	text := fmt.Sprintf("%d.%d%s%d", v.Major, v.Minor, separator, v.Patch)
	if v.Build > 0 {
		text += fmt.Sprintf(".%d", v.Build)
	}
	return text
}

// Compare returns -1, 0 or 1 as v is older than, the same as or newer than other.
func (v Version) Compare(other Version) int {
	const release = "~" // Sorts after every tag.
	return cmp.Or(
		cmp.Compare(v.Major, other.Major),
		cmp.Compare(v.Minor, other.Minor),
		cmp.Compare(cmp.Or(v.Tag, release), cmp.Or(other.Tag, release)),
		cmp.Compare(v.Patch, other.Patch),
		cmp.Compare(v.Build, other.Build),
	)
}
