package export

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// cloudPools are those that Juju makes with a model, beside one for each provider.
var cloudPools = []string{"azure-premium", "ebs-ssd", "iscsi", "lxd-btrfs", "lxd-zfs"}

// modelSettings returns those that were set on the model. For one deployment they are
// those that it states, since the others may be another's.
func modelSettings(s *model.Snapshot, deployment string, values *valueWriter) bundle.ModelSettings {
	exported := func(id object.Setting, chosen bool) bool {
		_, states := s.Record.Deployments[deployment].Setting(id)
		return states || (chosen && deployment == "")
	}
	settings := bundle.ModelSettings{Config: map[string]bundle.Text{}, Pools: map[string]*bundle.Pool{}}
	for key, option := range natural.All(s.Own.Config) {
		if id := object.ModelConfig(key); exported(id, s.IsChosenConfig(key)) {
			live, _ := s.LiveSetting(id)
			if text, ok := values.text("model-config", "", key, live); ok {
				text.Bare = slices.Contains(bareTypes, option.Type)
				settings.Config[key] = text
			}
		}
	}
	if exported(object.ModelConstraints(), !s.Own.Constraints.IsEmpty()) {
		settings.Constraints = stated(s.Own.Constraints)
	}
	for name, live := range natural.All(s.Own.Pools) {
		// No directive can name a pool whose name is not valid.
		chosen := !s.Own.IsProvider(name) && !slices.Contains(cloudPools, name) && storage.IsValidPool(name)
		if !exported(object.PoolSetting(name, storage.ProviderKey), chosen) {
			continue
		}
		pool := &bundle.Pool{Provider: stated(live.Provider), Attributes: map[string]bundle.Text{}}
		for _, attribute := range natural.Keys(live.Attributes) {
			value, _ := s.LiveSetting(object.PoolSetting(name, attribute))
			if text, ok := values.text("storage-pools", "", name+"."+attribute, value); ok {
				pool.Attributes[attribute] = text
			}
		}
		settings.Pools[name] = pool
	}
	return settings
}
