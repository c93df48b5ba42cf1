package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// checkSettings finds what Juju would refuse of the model's own settings, or would store to no effect.
func checkSettings(s *model.Snapshot, sections bundle.ModelSettings, stated []statedSetting) diag.List {
	problems := slices.Concat(checkConstraintSpaces(s, sections.Constraints), checkProxies(s, sections.Config))
	for _, setting := range stated {
		if setting.id.Of.Kind != object.KindModelConfig {
			continue
		}
		problems = append(problems, checkConfigKey(s, setting)...)
		if !setting.holdsIn(s) {
			problems = append(problems, checkConfigChange(s, setting)...)
		}
	}
	for name, pool := range natural.All(sections.Pools) {
		if reason := objectionToPool(s, name, pool); reason != nil {
			problems.Error(pool.At, reason)
		}
	}
	return problems
}

// warnOfOtherDeployments finds the settings of which the record has another value.
func warnOfOtherDeployments(in Input, stated []statedSetting) diag.List {
	var problems diag.List
	for _, setting := range stated {
		for name, other := range natural.All(statedByOthers(in, setting.id)) {
			if (other.Masked && !setting.holdsIn(in.Model)) || (!other.Masked && other.Value != setting.value.Reveal()) {
				problems.Warn(setting.at, diag.SettingOfOtherDeployment{Setting: setting.id, Deployment: name, Masked: other.Masked})
			}
		}
	}
	return problems
}

// checkConfigKey is needed because Juju stores any key without a word.
func checkConfigKey(s *model.Snapshot, setting statedSetting) diag.List {
	key, known := setting.id.Of.Name, slices.Concat(natural.Keys(s.Own.Config), modelconfig.Unlisted)
	if s.Saved || slices.Contains(known, key) || modelconfig.Check(key, setting.value.Reveal()) != nil {
		return nil
	}
	var problems diag.List
	if nearest, found := diag.Nearest(diag.Excerpt(key), known); found {
		problems.Error(setting.at, diag.MisspeltModelConfig{Key: diag.Excerpt(key), Nearest: nearest})
	} else {
		problems.Warn(setting.at, diag.UnknownModelConfig{Key: diag.Excerpt(key)})
	}
	return problems
}

func checkConfigChange(s *model.Snapshot, setting statedSetting) diag.List {
	var problems diag.List
	key, value := setting.id.Of.Name, setting.value.Reveal()
	namesPool := key == modelconfig.DefaultBlockSource || key == modelconfig.DefaultFilesystemSource
	switch refusal := modelconfig.Check(key, value); {
	case refusal != nil:
		problems.Error(setting.at, diag.RefusedModelConfig{Key: key, Cause: refusal.Error()})
	case s.Saved:
	case s.IsFixedConfig(key):
		live, _ := s.LiveSetting(setting.id)
		problems.Error(setting.at, diag.FixedSetting{Setting: setting.id, Live: live.String()})
	case key == modelconfig.APTMirror && value == "":
		problems.Error(setting.at, diag.MirrorCleared{})
	case key == modelconfig.DefaultSpace && checkSpacesExist(s, setting.at, value) != nil:
		// It may have come from an include.
		problems.Error(setting.at, diag.UnknownSpace{Space: diag.NotAmong(setting.value.String(), s.Spaces)})
	case namesPool && value != "" && s.Pools.Providers != nil && s.Pools.Providers[value] == "":
		problems.Error(setting.at, diag.UnknownDefaultPool{Key: key, Pool: diag.NotAmong(setting.value.String(), natural.Keys(s.Pools.Providers))})
	}
	return problems
}

// checkProxies counts those that the model has, and that the bundle leaves alone.
func checkProxies(s *model.Snapshot, stated map[string]bundle.Text) diag.List {
	willBeSet := func(key string) bool {
		if text, isStated := stated[key]; isStated {
			return text.Content.Reveal() != ""
		}
		return s.Own.Config[key].Value != ""
	}
	var problems diag.List
	legacy, juju := filter.Keep(modelconfig.LegacyProxies, willBeSet), filter.Keep(modelconfig.JujuProxies, willBeSet)
	if own := filter.Among(slices.Concat(legacy, juju), natural.Keys(stated)); len(legacy) > 0 && len(juju) > 0 && len(own) > 0 {
		problems.Error(stated[own[0]].At, diag.MixedProxies{Legacy: legacy[0], Juju: juju[0]})
	}
	return problems
}

// objectionToPool returns nil if the model can be given the pool as it is stated. Juju would
// let its provider change, and then look for the pool's volumes in the wrong place.
func objectionToPool(s *model.Snapshot, name string, stated *bundle.Pool) diag.Reason {
	live, exists := s.Own.Pools[name]
	attributes := map[string]string{}
	maps.Copy(attributes, live.Attributes)
	for attribute, text := range stated.Attributes {
		attributes[attribute] = text.Content.Reveal()
	}
	differs, refusal := !maps.Equal(attributes, live.Attributes), storage.CheckPool(stated.Provider.Value, attributes)
	var providers []string
	for _, pool := range s.Own.Pools {
		providers = append(providers, pool.Provider)
	}
	switch provider := stated.Provider.Value; {
	case differs && refusal != nil:
		return diag.RefusedPool{Pool: name, Cause: refusal.Error()}
	case s.Saved || provider == "":
		return nil
	case s.Own.Pools == nil:
		return diag.PoolsNotListed{}
	case !exists && !slices.Contains(providers, provider):
		return diag.UnknownPoolProvider{Pool: name, Provider: diag.NotAmong(provider, providers)}
	case exists && live.Provider != provider:
		return diag.FixedSetting{Setting: object.PoolSetting(name, storage.ProviderKey), Live: live.Provider}
	case differs && s.Own.IsProvider(name):
		return diag.PoolIsProvider{Pool: name}
	case differs && exists && s.Capabilities.NoPoolUpdates:
		return diag.PoolNotUpdatable{Pool: name}
	}
	return nil
}
