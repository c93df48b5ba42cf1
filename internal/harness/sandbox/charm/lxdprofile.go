package charm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v2"
)

// LXDProfile is a charm's lxd-profile.yaml. Its JSON is the form on the wire.
type LXDProfile struct {
	Description string                       `json:"description"`
	Config      map[string]string            `json:"config"`
	Devices     map[string]map[string]string `json:"devices"`
}

// ParseLXDProfile reads the text of an lxd-profile.yaml.
func ParseLXDProfile(text string) (*LXDProfile, error) {
	var p LXDProfile
	if err := yaml.Unmarshal([]byte(text), &p); err != nil {
		return nil, fmt.Errorf("lxd profile: %w", err)
	}
	return &p, nil
}

// Validate refuses what Juju allows only when forced. A nil profile is valid.
func (p *LXDProfile) Validate() error {
	if p == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.Devices)) {
		kind, ok := p.Devices[name]["type"]
		if ok && !slices.Contains([]string{"unix-char", "unix-block", "gpu", "usb"}, kind) {
			return fmt.Errorf("invalid lxd-profile.yaml: contains device type %q", kind)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Config)) {
		for _, prefix := range []string{"boot", "limits", "migration"} {
			if strings.HasPrefix(key, prefix) {
				return fmt.Errorf("invalid lxd-profile.yaml: contains config value %q", key)
			}
		}
	}
	return nil
}
