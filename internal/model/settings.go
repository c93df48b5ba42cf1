package model

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// OwnSettings are those of the model itself.
type OwnSettings struct {
	// Config has Set for each value that differs from what the model would inherit.
	Config      map[string]Option
	Constraints constraints.Value
	// Pools is nil unless they were asked for, and the controller lists them.
	Pools map[string]Pool
}

// Pool is a storage pool. Each provider is also a pool of its own name.
type Pool struct {
	Provider   string
	Attributes map[string]string
}

// IsProvider reports whether the pool of a name only stands for a provider.
func (own OwnSettings) IsProvider(name string) bool {
	return own.Pools[name].Provider == name && len(own.Pools[name].Attributes) == 0
}

// Pools describes where storage can come from.
type Pools struct {
	// Providers maps each pool to its provider. It is nil when unknown.
	Providers         map[string]string
	DefaultBlock      string
	DefaultFilesystem string
	// These mark a model that names no Kubernetes storage class for its workloads, or for its operators.
	NoWorkloadStorage, NoOperatorStorage bool
	// Fallbacks is nil unless the controller chooses pools by itself.
	Fallbacks *PoolFallbacks
}

// PoolFallbacks lists the pools that a controller tries, in order, where the config names
// none that exists. Such a controller needs no storage class to be named either.
type PoolFallbacks struct{ Block, Filesystem []string }

// WithSettings returns the snapshot with some settings in force. Its Own stay as they were read.
func (s *Snapshot) WithSettings(in OwnSettings) *Snapshot {
	next := *s
	value := func(key string) string { return in.Config[key].Value }
	// Whoever read the settings has reported a base that is not valid.
	next.DefaultBase, _ = base.ParseBaseFromString(value(modelconfig.DefaultBase))
	next.Constraints, next.DefaultSpace = in.Constraints, value(modelconfig.DefaultSpace)
	next.Pools = Pools{
		DefaultBlock: value(modelconfig.DefaultBlockSource), DefaultFilesystem: value(modelconfig.DefaultFilesystemSource),
		Fallbacks: s.Pools.Fallbacks,
	}
	if in.Pools != nil {
		next.Pools.Providers = map[string]string{}
		for name, pool := range in.Pools {
			next.Pools.Providers[name] = pool.Provider
		}
	}
	if fallbacks := s.Pools.Fallbacks; fallbacks != nil {
		next.Pools.DefaultBlock = in.firstPool(next.Pools.DefaultBlock, fallbacks.Block)
		next.Pools.DefaultFilesystem = in.firstPool(next.Pools.DefaultFilesystem, fallbacks.Filesystem)
	} else if !s.Saved {
		next.Pools.NoWorkloadStorage = value(modelconfig.WorkloadStorage) == ""
		next.Pools.NoOperatorStorage = value(modelconfig.OperatorStorage) == ""
	}
	return &next
}

// firstPool returns the first that exists, or "".
func (own OwnSettings) firstPool(named string, fallbacks []string) string {
	for _, name := range append([]string{named}, fallbacks...) {
		if _, exists := own.Pools[name]; exists {
			return name
		}
	}
	return ""
}

// IsFixedConfig reports whether a key of the model's config cannot be changed.
func (s *Snapshot) IsFixedConfig(key string) bool {
	return modelconfig.IsFixed(key, s.Own.Config[modelconfig.Type].Value) ||
		(key == modelconfig.ContainerNetworking && s.Capabilities.FixedContainerNetworking)
}

// derivedConfig are the keys that Juju fills in from elsewhere, and that cannot be set as they are.
var derivedConfig = []string{"authorized-keys", "default-series"}

// IsChosenConfig reports whether someone has set a key on the model. Juju says that of
// some that it sets on every model itself. The snapshot must have the pools.
func (s *Snapshot) IsChosenConfig(key string) bool {
	live := s.Own.Config[key]
	if !live.Set || s.IsFixedConfig(key) || slices.Contains(derivedConfig, key) {
		return false
	}
	switch key {
	case modelconfig.ContainerNetworking:
		return live.Value != s.usualContainerNetworking()
	case modelconfig.LoggingConfig:
		return live.Value != modelconfig.DefaultLogging
	case modelconfig.ResourceTags:
		return live.Value != ""
	case modelconfig.DefaultBlockSource, modelconfig.DefaultFilesystemSource:
		// A cloud names its own provider.
		return !s.Own.IsProvider(live.Value) || storage.ProviderType(live.Value).AllowedInContainer()
	}
	return true
}

// usualContainerNetworking returns the method that Juju fills in for a new model.
func (s *Snapshot) usualContainerNetworking() string {
	switch {
	case s.Cloud == MAAS:
		return "provider"
	case s.Own.Config["fan-config"].Value != "":
		return "fan"
	}
	return "local"
}

// LiveSetting returns one of the model's own values, as it was read. It is secret if it
// looks it, or if the record says that it was.
func (s *Snapshot) LiveSetting(id object.Setting) (_ sensitive.Value, exists bool) {
	var text string
	pool, hasPool := s.Own.Pools[id.Of.Name]
	switch {
	case id.Of.Kind == object.KindModelConstraints:
		return sensitive.Plain(s.Own.Constraints.Canonical().String()), true
	case id.Of.Kind == object.KindModelConfig:
		var option Option
		option, exists = s.Own.Config[id.Of.Name]
		text = option.Value
	case id.Attribute == storage.ProviderKey:
		text, exists = pool.Provider, hasPool
	default:
		text, exists = pool.Attributes[id.Attribute]
	}
	if s.Record.MasksSetting(id) {
		return sensitive.Secret(text), exists
	}
	return sensitive.Classify(cmp.Or(id.Attribute, id.Of.Name), text), exists
}
