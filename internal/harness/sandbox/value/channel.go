package value

import (
	"slices"
	"strings"
)

// Stable is the safest risk, and the default.
const Stable = "stable"

// Risks lists the risks, safest first.
func Risks() []string { return []string{Stable, "candidate", "beta", "edge"} }

// IsRisk reports whether s is one of Risks.
func IsRisk(s string) bool { return slices.Contains(Risks(), s) }

// Channel is a Charmhub channel. Track and Branch may be empty.
type Channel struct{ Track, Risk, Branch string }

// ParseChannel reads [TRACK/]RISK[/BRANCH], or a track alone.
func ParseChannel(s string) (Channel, error) {
	parts := strings.Split(s, "/")
	var c Channel
	switch {
	case len(parts) == 1 && IsRisk(s):
		c = Channel{Risk: s}
	case len(parts) == 1:
		c = Channel{Track: s, Risk: Stable}
	case len(parts) == 2 && IsRisk(parts[0]):
		c = Channel{Risk: parts[0], Branch: parts[1]}
	case len(parts) == 2:
		c = Channel{Track: parts[0], Risk: parts[1]}
	case len(parts) == 3:
		c = Channel{Track: parts[0], Risk: parts[1], Branch: parts[2]}
	}
	if !IsRisk(c.Risk) || slices.Contains(parts, "") {
		return Channel{}, notValid("channel", s)
	}
	return c, nil
}

// String prints the parts that are set. It never adds the track "latest".
func (c Channel) String() string {
	var parts []string
	for _, part := range []string{c.Track, c.Risk, c.Branch} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "/")
}
