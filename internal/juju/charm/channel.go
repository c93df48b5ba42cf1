package charm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Risk says how well tested the revisions in a channel are.
type Risk string

// The risks, from the safest.
const (
	Stable    Risk = "stable"
	Candidate Risk = "candidate"
	Beta      Risk = "beta"
	Edge      Risk = "edge"
)

func isRisk(text string) bool {
	return slices.Contains([]Risk{Stable, Candidate, Beta, Edge}, Risk(text))
}

// Channel is a line of releases in Charmhub. An empty track means the charm's
// default one, which need not be "latest".
type Channel struct {
	Track  string `json:"track,omitempty"`
	Risk   Risk   `json:"risk,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// ParseChannelNormalize reads TRACK or [TRACK/]RISK[/BRANCH]. A missing risk is stable.
func ParseChannelNormalize(text string) (Channel, error) {
	if text == "" {
		return Channel{}, errors.New("the channel is empty")
	}
	parts := strings.Split(text, "/")
	if len(parts) > 3 || slices.Contains(parts, "") {
		return Channel{}, errors.New("the form is TRACK or [TRACK/]RISK[/BRANCH]")
	}
	var ch Channel
	if len(parts) == 3 || !isRisk(parts[0]) {
		ch.Track, parts = parts[0], parts[1:]
	}
	if len(parts) > 0 {
		if !isRisk(parts[0]) {
			return Channel{}, fmt.Errorf("the risk is stable, candidate, beta or edge, not %.80q", parts[0])
		}
		ch.Risk = Risk(parts[0])
	}
	if len(parts) > 1 {
		ch.Branch = parts[1]
	}
	return ch.Normalize(), nil
}

// Normalize returns the channel with a risk, which is stable if it had none.
func (ch Channel) Normalize() Channel {
	ch.Risk = cmp.Or(ch.Risk, Stable)
	return ch
}

// Means reports whether a channel, as a bundle states it, describes one that the
// store has resolved. One with no track says nothing of the track.
func (ch Channel) Means(resolved Channel) bool {
	sameTrack := ch.Track == "" || ch.Track == cmp.Or(resolved.Track, "latest")
	return sameTrack && ch.Risk == resolved.Risk && ch.Branch == resolved.Branch
}

// String returns [TRACK/]RISK[/BRANCH], or nothing for the zero Channel.
func (ch Channel) String() string {
	text := string(ch.Risk)
	if ch.Track != "" {
		text = ch.Track + "/" + text
	}
	if ch.Branch != "" {
		text += "/" + ch.Branch
	}
	return text
}
