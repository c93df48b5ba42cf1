package charm

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// LXDProfile is what a charm asks of the LXD container that it runs in.
type LXDProfile struct {
	Description string                       `yaml:"description"`
	Config      map[string]string            `yaml:"config"`
	Devices     map[string]map[string]string `yaml:"devices"`
}

var (
	refusedConfigPrefixes = []string{"boot", "limits", "migration"}
	allowedDeviceTypes    = []string{"unix-char", "unix-block", "gpu", "usb"}
)

// ReadLXDProfile reads an lxd-profile.yaml.
func ReadLXDProfile(r io.Reader) (*LXDProfile, error) {
	var profile LXDProfile
	if err := decodeYAML(r, &profile); err != nil {
		return nil, err
	}
	return &profile, nil
}

// Empty reports whether the profile would change nothing.
func (p *LXDProfile) Empty() bool { return len(p.Config) == 0 && len(p.Devices) == 0 }

// ValidateConfigDevices refuses what Juju allows in a profile only with --force.
func (p *LXDProfile) ValidateConfigDevices() error {
	for _, device := range natural.All(p.Devices) {
		if kind, stated := device["type"]; stated && !slices.Contains(allowedDeviceTypes, kind) {
			return fmt.Errorf("invalid lxd-profile.yaml: contains device type %q", kind)
		}
	}
	for key := range natural.All(p.Config) {
		for _, prefix := range refusedConfigPrefixes {
			if strings.HasPrefix(key, prefix) {
				return fmt.Errorf("invalid lxd-profile.yaml: contains config value %q", key)
			}
		}
	}
	return nil
}
