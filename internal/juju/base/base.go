// Package base reads and compares bases: the operating system and version that a
// machine runs, or that a charm is built for.
package base

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// UbuntuOS is the OS of every Ubuntu base.
const UbuntuOS = "ubuntu"

const stable = "stable"

var (
	risks   = []string{stable, "candidate", "beta", "edge"}
	systems = []string{UbuntuOS, "centos", "windows", "osx", "opensuse", "genericlinux"}
)

// Base is a version of an operating system. The zero value is no base. Parsing
// removes every difference of spelling, so bases can be compared with ==.
type Base struct {
	OS      string
	Channel Channel
}

// Channel is the version in a base. Unlike a charm's, it has no branch.
type Channel struct {
	// Track is the version itself, such as 24.04.
	Track string
	Risk  string
}

// Default returns the base that Juju 3.6 uses when nothing states one.
func Default() Base {
	return ubuntu("24.04")
}

func ubuntu(track string) Base {
	return Base{OS: UbuntuOS, Channel: Channel{Track: track, Risk: stable}}
}

// ParseBase reads a base in two parts, as the API gives it. If both are empty,
// there is no base.
func ParseBase(os, channel string) (Base, error) {
	if os == "" && channel == "" {
		return Base{}, nil
	}
	return ParseBaseFromString(os + "@" + channel)
}

// ParseBaseFromString reads OS@TRACK or OS@TRACK/RISK. It takes any system, since
// a controller may know more of them than we do.
func ParseBaseFromString(text string) (Base, error) {
	os, channel, _ := strings.Cut(text, "@")
	track, risk, hasRisk := strings.Cut(channel, "/")
	if !hasRisk {
		risk = stable
	}
	if os == "" || track == "" || strings.Contains(track, "@") {
		return Base{}, fmt.Errorf("base %q is not a system and its version, such as ubuntu@24.04", text)
	}
	if !slices.Contains(risks, risk) {
		return Base{}, fmt.Errorf("the risk of base %q is not one of %s", text, strings.Join(risks, ", "))
	}
	return Base{OS: strings.ToLower(os), Channel: Channel{Track: track, Risk: risk}}, nil
}

// ParseStated reads a base that a user wrote, in any case. It refuses what is
// surely a mistake: a system that Juju lacks, or a series in place of the version.
func ParseStated(text string) (Base, error) {
	b, err := ParseBaseFromString(strings.ToLower(text))
	if err != nil || !IsKnownOS(b.OS) || !strings.ContainsAny(b.Channel.Track, "0123456789") {
		return Base{}, errors.New("a base is a system and its version, such as ubuntu@24.04")
	}
	return b, nil
}

// MustParseBaseFromString is ParseBaseFromString for a text that is known to be valid.
func MustParseBaseFromString(text string) Base {
	b, err := ParseBaseFromString(text)
	if err != nil {
		panic(err)
	}
	return b
}

// IsKnownOS reports whether Juju has an operating system of that name, in lower case.
func IsKnownOS(name string) bool {
	return slices.Contains(systems, name)
}

// Empty reports whether b is no base.
func (b Base) Empty() bool {
	return b == Base{}
}

// IsCompatible reports whether what is built for one base runs on the other. The
// risk makes no difference.
func (b Base) IsCompatible(other Base) bool {
	return b.OS == other.OS && b.Channel.Track == other.Channel.Track
}

// String returns the long form, such as ubuntu@24.04/stable, or "" for no base.
func (b Base) String() string {
	if b.Empty() {
		return ""
	}
	return b.OS + "@" + b.Channel.String()
}

// DisplayString returns the form that is shown and recorded, which leaves out a
// stable risk.
func (b Base) DisplayString() string {
	return strings.TrimSuffix(b.String(), "/"+stable)
}

// String returns the channel as the API takes it, such as 24.04/stable.
func (c Channel) String() string {
	if c.Risk == "" {
		return c.Track
	}
	return c.Track + "/" + c.Risk
}

// OldestUbuntu is the oldest release on which Juju 3 supports a workload.
const OldestUbuntu = "20.04"

// IsRetired reports whether it is a release of Ubuntu before OldestUbuntu.
func (b Base) IsRetired() bool {
	return b.OS == UbuntuOS && b.Channel.Track < OldestUbuntu
}
