package state

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Settings holds values by name. Each is a string, an int64, a float64 or a
// bool, or for the annotations of a Kubernetes service a map of strings.
type Settings map[string]any

// modelDefaults is the part of Juju's defaults that bears on deploying.
var modelDefaults = Settings{
	"automatically-retry-hooks":   true,
	"container-networking-method": "",
	"default-base":                "",
	"default-space":               "",
	"disable-telemetry":           false,
	"firewall-mode":               "instance",
	"logging-config":              "<root>=INFO",
	"mode":                        "requires-prompts",
	"secret-backend":              "auto",
	"update-status-hook-interval": "5m",
}

// cloudDefaults is what a cloud adds to a new model's settings. Seen on Juju for
// Kubernetes, assumed for LXD, and read in its source for the others.
var cloudDefaults = map[Cloud]Settings{
	LXD:       {defaultFilesystemSource: lxdProvider},
	OpenStack: {defaultBlockSource: cinderProvider},
	MAAS:      {defaultBlockSource: maasProvider},
	Kubernetes: {
		defaultBlockSource: kubernetesProvider, defaultFilesystemSource: kubernetesProvider,
		operatorStorage: "sandbox", workloadStorage: "sandbox",
	},
}

// The settings that name a pool or, on Kubernetes, perhaps a storage class.
const (
	defaultBlockSource      = "storage-default-block-source"
	defaultFilesystemSource = "storage-default-filesystem-source"
	operatorStorage         = "operator-storage"
	workloadStorage         = "workload-storage"
)

var immutableSettings = []string{"agent-version", "charmhub-url", "firewall-mode", "name", "type", "uuid"}

func (s *State) initConfig(config Settings) error {
	s.config = Settings{"name": s.Name, "uuid": s.UUID, "type": s.CloudType(), "agent-version": s.Version.String()}
	maps.Copy(s.config, s.cloudSettings())
	checked, err := s.checkConfig(config)
	maps.Copy(s.config, checked)
	return err
}

// Config returns all the model's settings. Juju 4 has calls of their own for the
// secret backend. Read in its source.
func (s *State) Config() Settings {
	config := maps.Clone(modelDefaults)
	if s.Rules.NoSecretBackendSetting {
		delete(config, "secret-backend")
	}
	maps.Copy(config, s.config)
	return config
}

// IsDefault reports whether a setting has Juju's own value.
func (s *State) IsDefault(key string) bool {
	v, set := s.config[key]
	return !set || v == modelDefaults[key]
}

// Setting returns a setting that is text, or "".
func (s *State) Setting(key string) string {
	text, _ := s.config[key].(string)
	return text
}

// SetConfig merges settings into the model's. A key that Juju does not know is
// kept. Assumed.
func (s *State) SetConfig(changes Settings) error {
	checked, err := s.checkConfig(changes)
	if err != nil {
		return err
	}
	current := s.Config()
	for _, key := range immutableSettings {
		if v, ok := checked[key]; ok && v != current[key] {
			return fmt.Errorf("cannot change %s from %#v to %#v", key, current[key], v)
		}
	}
	maps.Copy(s.config, checked)
	return nil
}

// UnsetConfig puts settings back to their defaults.
func (s *State) UnsetConfig(keys []string) error {
	for _, key := range keys {
		if slices.Contains(immutableSettings, key) {
			return fmt.Errorf("cannot clear %s", key)
		}
	}
	maps.DeleteFunc(s.config, func(key string, _ any) bool { return slices.Contains(keys, key) })
	return nil
}

func (s *State) checkConfig(changes Settings) (Settings, error) {
	checked := Settings{}
	for _, key := range sortedKeys(changes) {
		v, err := coerceLike(modelDefaults[key], changes[key])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		checked[key] = v
	}
	if base, _ := checked["default-base"].(string); base != "" {
		if _, err := value.ParseBase(base); err != nil {
			return nil, fmt.Errorf("invalid default base %q: %w", base, err)
		}
	}
	if space, _ := checked["default-space"].(string); space != "" {
		if err := s.checkSpace(space); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

// coerceLike gives v the type of example, if that is a bool or a string.
func coerceLike(example, v any) (any, error) {
	switch example.(type) {
	case bool:
		b, err := strconv.ParseBool(fmt.Sprint(v))
		if err != nil {
			return nil, fmt.Errorf("expected bool, got %T(%#v)", v, v)
		}
		return b, nil
	case string:
		if _, ok := v.(string); !ok {
			return nil, fmt.Errorf("expected string, got %T(%#v)", v, v)
		}
	}
	return v, nil
}

func (s *State) defaultBase() value.Base {
	if base, err := value.ParseBase(s.Setting("default-base")); err == nil {
		return base
	}
	return cmp.Or(s.DefaultBase, value.DefaultBase())
}

// SetModelConstraints replaces the model's constraints.
func (s *State) SetModelConstraints(cons value.Constraints) error {
	if err := cmp.Or(s.Cloud.checkConstraints(cons), s.checkSpacesOf(cons)); err != nil {
		return err
	}
	s.Constraints = cons
	return nil
}
