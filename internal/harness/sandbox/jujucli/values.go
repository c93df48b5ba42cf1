package jujucli

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A base is as it is on the wire.
type base struct {
	Name    string `json:"name"`
	Channel string `json:"channel"`
}

func wireBase(b value.Base) base {
	if b.IsZero() {
		return base{}
	}
	return base{b.OS, b.Channel()}
}

// shown leaves out a stable risk, as all of Juju's output does.
func (b base) shown() base {
	return base{b.Name, strings.TrimSuffix(b.Channel, "/"+value.Stable)}
}

func (b base) String() string {
	if b == (base{}) {
		return ""
	}
	return b.Name + "@" + b.shown().Channel
}

// Set reads the value of --base.
func (b *base) Set(s string) error {
	parsed, err := value.ParseBase(s)
	*b = wireBase(parsed)
	return err
}

// A charmURL is text on the wire. An application whose status has an error may
// have none.
type charmURL struct{ value.CharmURL }

func (u *charmURL) UnmarshalText(text []byte) (err error) {
	if len(text) > 0 {
		u.CharmURL, err = value.ParseCharmURL(string(text))
	}
	return err
}

// machineScope is the scope of a placement on a machine that exists.
const machineScope = "#"

type placement struct {
	Scope     string `json:"scope"`
	Directive string `json:"directive"`
}

// placements reads a list of machines, new containers such as lxd:0, and
// directives for the cloud such as zone=a.
func (c *client) placements(list string) []placement {
	if list == "" {
		return nil
	}
	var all []placement
	for s := range strings.SplitSeq(list, ",") {
		switch scope, host, _ := strings.Cut(s, ":"); {
		case value.IsMachine(s):
			all = append(all, placement{machineScope, s})
		case scope == "lxd" || scope == "kvm":
			all = append(all, placement{scope, host})
		default:
			all = append(all, placement{c.modelUUID, s})
		}
	}
	return all
}

// tagID returns the ID in a tag of any kind, or nothing if there is no tag.
func tagID(tag string) string {
	_, id, _ := value.ParseTag(tag)
	return id
}
