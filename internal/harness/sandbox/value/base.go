package value

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Base is an operating system and its release. The zero value means no base.
type Base struct {
	OS    string // Such as "ubuntu".
	Track string // Such as "22.04".
	Risk  string // Such as "stable".
}

// DefaultBase is the base that Juju 3.6 uses when nothing names one.
func DefaultBase() Base { return Ubuntu("24.04") }

// Ubuntu returns the stable base of an Ubuntu release, such as "22.04".
func Ubuntu(track string) Base { return Base{OS: "ubuntu", Track: track, Risk: Stable} }

var systems = []string{"ubuntu", "centos", "windows", "osx", "opensuse", "genericlinux"}

// ParseBase reads OS@TRACK or OS@TRACK/RISK.
func ParseBase(s string) (Base, error) {
	name, channel, ok := strings.Cut(s, "@")
	if !ok || name == "" {
		return Base{}, notValid("base", s)
	}
	return NewBase(name, channel)
}

// NewBase reads a base as it is on the wire. Two empty strings are no base.
func NewBase(name, channel string) (Base, error) {
	if name == "" && channel == "" {
		return Base{}, nil
	}
	track, risk, hasRisk := strings.Cut(channel, "/")
	if !hasRisk {
		risk = Stable
	}
	b := Base{OS: strings.ToLower(name), Track: track, Risk: risk}
	validTrack := strings.ContainsAny(track, "0123456789") && !strings.Contains(track, "@")
	if !slices.Contains(systems, b.OS) || !validTrack || !IsRisk(risk) {
		return Base{}, notValid("base", name+"@"+channel)
	}
	return b, nil
}

// IsZero reports whether b is no base.
func (b Base) IsZero() bool { return b == Base{} }

// Channel is the base's channel on the wire, such as "22.04/stable".
func (b Base) Channel() string {
	if b.IsZero() {
		return ""
	}
	return b.Track + "/" + cmp.Or(b.Risk, Stable)
}

// String is the display form, which leaves out a stable risk.
func (b Base) String() string {
	if b.IsZero() {
		return ""
	}
	return b.OS + "@" + strings.TrimSuffix(b.Channel(), "/"+Stable)
}

// Compatible reports whether two bases differ in risk at most.
func (b Base) Compatible(other Base) bool { return b.OS == other.OS && b.Track == other.Track }

var ubuntuSeries = map[string]string{
	"precise": "12.04", "quantal": "12.10", "raring": "13.04", "saucy": "13.10",
	"trusty": "14.04", "utopic": "14.10", "vivid": "15.04", "wily": "15.10",
	"xenial": "16.04", "yakkety": "16.10", "zesty": "17.04", "artful": "17.10",
	"bionic": "18.04", "cosmic": "18.10", "disco": "19.04", "eoan": "19.10",
	"focal": "20.04", "groovy": "20.10", "hirsute": "21.04", "impish": "21.10",
	"jammy": "22.04", "kinetic": "22.10", "lunar": "23.04", "mantic": "23.10",
	"noble": "24.04", "oracular": "24.10", "plucky": "25.04", "questing": "25.10",
	"resolute": "26.04",
}

// SeriesBase returns the base that a series, such as "jammy", stands for.
func SeriesBase(series string) (Base, error) {
	switch series {
	case "kubernetes":
		return Ubuntu("20.04"), nil
	case "centos7", "centos9":
		return NewBase("centos", strings.TrimPrefix(series, "centos"))
	}
	track, ok := ubuntuSeries[series]
	if !ok {
		return Base{}, fmt.Errorf("series %q not valid", series)
	}
	return Ubuntu(track), nil
}

// Series returns the base's series, or "" if it has none.
func (b Base) Series() string {
	if b.OS == "centos" {
		return b.OS + b.Track
	}
	for series, track := range ubuntuSeries {
		if b.Compatible(Ubuntu(track)) {
			return series
		}
	}
	return ""
}
