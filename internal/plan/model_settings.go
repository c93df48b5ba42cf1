package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// ConfigureModel sets keys of the model's config.
type ConfigureModel struct{ Config []Setting }

// Kind implements Action.
func (ConfigureModel) Kind() Kind { return KindConfigureModel }

// ConstrainModel replaces the model's constraints.
type ConstrainModel struct{ Old, New constraints.Value }

// Kind implements Action.
func (ConstrainModel) Kind() Kind { return KindConstrainModel }

// CreatePool adds a storage pool.
type CreatePool struct {
	Name, Provider string
	Attributes     []Setting
}

// Kind implements Action.
func (CreatePool) Kind() Kind { return KindCreatePool }

// UpdatePool sets attributes of a storage pool. Only storage that is made later gets them.
type UpdatePool struct {
	Name, Provider string
	Attributes     []Setting
	// Kept holds the others. They are sent too, since Juju replaces them all.
	Kept []Setting
}

// Kind implements Action.
func (UpdatePool) Kind() Kind { return KindUpdatePool }

// statedSetting is one value of the model's own, spelt as the controller gives it back.
type statedSetting struct {
	id    object.Setting
	at    diag.Pos
	value sensitive.Value
}

// readSettings lists those that a bundle states, in order, but for any of the wrong type.
func readSettings(s *model.Snapshot, stated bundle.ModelSettings) (settings []statedSetting, problems diag.List) {
	for key, text := range natural.All(stated.Config) {
		value, ok := coerce(text, s.Own.Config[key].Type)
		if !ok {
			problems.Error(text.At, diag.WrongModelConfigType{Key: key, Type: s.Own.Config[key].Type})
			continue
		}
		if key == modelconfig.LoggingConfig {
			value = value.WithText(cmp.Or(value.Reveal(), modelconfig.DefaultLogging))
		}
		settings = append(settings, statedSetting{object.ModelConfig(key), text.At, value})
	}
	if cons := stated.Constraints; cons.Stated {
		settings = append(settings, statedSetting{object.ModelConstraints(), cons.At, sensitive.Plain(cons.Value.Canonical().String())})
	}
	for name, pool := range natural.All(stated.Pools) {
		settings = append(settings, statedSetting{object.PoolSetting(name, storage.ProviderKey), pool.At, sensitive.Plain(pool.Provider.Value)})
		for attribute, text := range natural.All(pool.Attributes) {
			settings = append(settings, statedSetting{object.PoolSetting(name, attribute), text.At, text.Content})
		}
	}
	return settings, problems
}

// WithSettings returns the model as it will be once it has some settings. The rest
// of a bundle is planned against that.
func WithSettings(s *model.Snapshot, stated bundle.ModelSettings) *model.Snapshot {
	if !stated.Stated() {
		return s
	}
	next := model.OwnSettings{Config: map[string]model.Option{}, Constraints: s.Own.Constraints, Pools: maps.Clone(s.Own.Pools)}
	maps.Copy(next.Config, s.Own.Config)
	for key, text := range stated.Config {
		next.Config[key] = model.Option{Value: text.Content.Reveal()}
	}
	if stated.Constraints.Stated {
		next.Constraints = stated.Constraints.Value
	}
	for name, pool := range stated.Pools {
		if next.Pools != nil {
			next.Pools[name] = model.Pool{Provider: pool.Provider.Value}
		}
	}
	return s.WithSettings(next)
}

// settingsWork changes the model's own settings. The pools come first, as the config may name one.
type settingsWork struct{ pools, others []Action }

// compareModelSettings returns the actions that give the model the settings that the bundle states.
func compareModelSettings(in Input, stated []statedSetting) (w settingsWork, found findings) {
	s := in.Model
	if s.Saved {
		return w, found
	}
	changed := map[object.Object][]Setting{}
	var configure ConfigureModel
	for _, setting := range stated {
		live, _ := s.LiveSetting(setting.id)
		switch of := setting.id.Of; {
		case setting.holdsIn(s):
			continue
		case of.Kind == object.KindModelConfig:
			configure.Config = append(configure.Config, Setting{Name: of.Name, New: setting.value}.replacing(live))
		case of.Kind == object.KindModelConstraints:
			w.others = append(w.others, ConstrainModel{Old: s.Own.Constraints, New: in.settings().Constraints.Value})
		case setting.id.Attribute != storage.ProviderKey:
			changed[of] = append(changed[of], Setting{Name: setting.id.Attribute, New: setting.value}.replacing(live))
		}
	}
	if len(configure.Config) > 0 {
		w.others = slices.Insert(w.others, 0, Action(configure))
	}
	for name, pool := range natural.All(in.settings().Pools) {
		attributes := changed[object.Pool(name)]
		if _, exists := s.Own.Pools[name]; !exists {
			w.pools = append(w.pools, CreatePool{Name: name, Provider: pool.Provider.Value, Attributes: attributes})
		} else if len(attributes) > 0 {
			w.pools = append(w.pools, UpdatePool{Name: name, Provider: pool.Provider.Value, Attributes: attributes, Kept: keptAttributes(s, name, attributes)})
		}
	}
	found.differences = unstatedSettings(in)
	return w, found
}

// holdsIn takes a key that the config lacks to be empty, as Juju does.
func (stated statedSetting) holdsIn(s *model.Snapshot) bool {
	live, exists := s.LiveSetting(stated.id)
	return live.Reveal() == stated.value.Reveal() && (exists || stated.id.Of.Kind == object.KindModelConfig)
}

func keptAttributes(s *model.Snapshot, pool string, changed []Setting) []Setting {
	var kept []Setting
	for _, name := range natural.Keys(s.Own.Pools[pool].Attributes) {
		if !slices.ContainsFunc(changed, func(c Setting) bool { return c.Name == name }) {
			live, _ := s.LiveSetting(object.PoolSetting(pool, name))
			kept = append(kept, Setting{Name: name, Old: live, New: live})
		}
	}
	return kept
}

// unstatedSettings lists what has been set by hand on the bundle's pools, and in the
// model's config if the bundle has any.
func unstatedSettings(in Input) []Difference {
	s, stated := in.Model, in.settings()
	var others []object.Setting
	for _, key := range natural.Keys(s.Own.Config) {
		if _, isStated := stated.Config[key]; !isStated && len(stated.Config) > 0 && s.IsChosenConfig(key) {
			others = append(others, object.ModelConfig(key))
		}
	}
	for name, pool := range natural.All(stated.Pools) {
		for _, attribute := range natural.Keys(s.Own.Pools[name].Attributes) {
			if _, isStated := pool.Attributes[attribute]; !isStated {
				others = append(others, object.PoolSetting(name, attribute))
			}
		}
	}
	var differences []Difference
	for _, id := range others {
		if len(statedByOthers(in, id)) == 0 {
			live, _ := s.LiveSetting(id)
			differences = append(differences, Difference{Kind: Unstated, Subject: id.Of, Name: id.Attribute, Old: live})
		}
	}
	return differences
}

// statedByOthers returns what each other recorded deployment says of a setting.
func statedByOthers(in Input, id object.Setting) map[string]record.Setting {
	byDeployment := map[string]record.Setting{}
	for name, d := range in.Model.Record.Deployments {
		if setting, states := d.Setting(id); states && name != in.Options.Name {
			byDeployment[name] = setting
		}
	}
	return byDeployment
}

// settingsToRecord leaves out each value that is secret, in the bundle or in the model.
func settingsToRecord(s *model.Snapshot, stated []statedSetting) []record.Setting {
	var settings []record.Setting
	for _, setting := range stated {
		recorded := record.Setting{Setting: setting.id, Masked: setting.value.IsSecret() || s.Record.MasksSetting(setting.id)}
		if !recorded.Masked {
			recorded.Value = setting.value.Reveal()
		}
		settings = append(settings, recorded)
	}
	return settings
}

// remainingSettings is Receipt.Remaining for a change to the model's own settings.
func remainingSettings(action Action, now *model.Snapshot) []Action {
	lacking := func(settings []Setting, id func(name string) object.Setting) []Setting {
		return filter.Keep(settings, func(s Setting) bool {
			live, _ := now.LiveSetting(id(s.Name))
			return live.Reveal() != s.New.Reveal()
		})
	}
	lackingOf := func(pool string, attributes []Setting) []Setting {
		return lacking(attributes, func(name string) object.Setting { return object.PoolSetting(pool, name) })
	}
	switch a := action.(type) {
	case ConfigureModel:
		a.Config = lacking(a.Config, object.ModelConfig)
		return unless(len(a.Config) == 0, a)
	case ConstrainModel:
		return unless(now.Own.Constraints.Equal(a.New), a)
	case CreatePool:
		return unless(now.Own.Pools[a.Name].Provider == a.Provider && len(lackingOf(a.Name, a.Attributes)) == 0, a)
	case UpdatePool:
		a.Attributes = lackingOf(a.Name, slices.Concat(a.Attributes, a.Kept))
		return unless(len(a.Attributes) == 0, a)
	}
	return nil
}
