package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Settings holds values by name. Each is a string, an int64, a float64 or a bool, or
// a map of strings for tags and annotations. Where Juju checks no type, it is as it came.
type Settings map[string]any

func (s *State) initConfig(given Settings) error {
	given, err := s.withoutSeries(given)
	if err != nil {
		return err
	}
	config := s.inherited()
	maps.Copy(config, Settings{"name": s.Name, "uuid": s.UUID, "type": s.CloudType(), agentVersion: s.Version.String()})
	maps.Copy(config, s.cloudSettings())
	maps.Copy(config, given)
	if config[networkingMethod] == "" {
		config[networkingMethod] = s.chosenNetworking()
	}
	if s.config, err = s.typed(config); err != nil {
		return err
	}
	return s.checkDefaultSpace(s.config)
}

// Config returns all the settings that the model stores.
func (s *State) Config() Settings { return maps.Clone(s.config) }

// Setting returns a setting that is text, or "".
func (s *State) Setting(key string) string {
	text, _ := s.config[key].(string)
	return text
}

// Shown is a setting as a client sees it.
type Shown struct {
	Value  any
	Source string
}

// ShownConfig gives each setting a source by comparing its value, since nothing records
// who set it. Juju 3 hides authorized-keys, and derives default-series from default-base.
// Read in Juju's source.
func (s *State) ShownConfig() map[string]Shown {
	shown, defaults, controller := map[string]Shown{}, s.defaults(), s.known(controllerDefaults[s.Cloud])
	for key, v := range s.config {
		switch v {
		case controller[key]:
			shown[key] = Shown{v, "controller"}
		case defaults[key]:
			shown[key] = Shown{v, "default"}
		default:
			shown[key] = Shown{v, "model"}
		}
	}
	if !s.Rules.FewerSettings {
		delete(shown, authorizedKeys)
		base, _ := value.ParseBase(s.Setting(defaultBase)) // With none it has no series.
		shown[defaultSeries] = Shown{base.Series(), shown[defaultBase].Source}
	}
	return shown
}

// SetConfig merges settings into the model's, all of them or none. A key that Juju does
// not know is kept. Read in Juju's source.
func (s *State) SetConfig(changes Settings) error {
	if s.Rules.RevisedChecks {
		return s.setConfigAndStream(changes)
	}
	changes, err := s.withoutSeries(changes)
	if err := cmp.Or(err, s.checkRequest(changes)); err != nil {
		return err
	}
	return s.changeConfig(changes, nil)
}

// setConfigAndStream sets the agents' stream first, as Juju 4 does, so that stays
// though the rest is refused. Read in its source. Which streams there are is assumed.
func (s *State) setConfigAndStream(changes Settings) error {
	if v, given := changes[agentStream]; given {
		switch stream, isText := v.(string); {
		case !isText:
			return NotValid.Errorf("cannot understand value for model config %q", agentStream)
		case slices.Contains([]string{"released", "proposed", "testing", "devel"}, stream):
			s.config[agentStream] = stream
		case stream != "":
			return NotValid.Errorf("agent stream %q is not a valid value", stream)
		}
		changes = maps.Clone(changes)
		delete(changes, agentStream)
	}
	return s.changeConfig(changes, nil)
}

// UnsetConfig puts settings back to what the model inherits, and removes those that
// have no such value. Read in Juju's source. The words of the refusal are assumed.
func (s *State) UnsetConfig(keys []string) error {
	changes, inherited := Settings{}, s.inherited()
	var removed []string
	for _, key := range keys {
		if key == defaultSeries && !s.Rules.FewerSettings {
			key = defaultBase
		}
		switch v, ok := inherited[key]; {
		case ok:
			changes[key] = v
		case slices.Contains(immutableSettings, key):
			return fmt.Errorf("cannot clear %s", key)
		default:
			removed = append(removed, key)
		}
	}
	return s.changeConfig(changes, removed)
}

// changeConfig checks the settings that would result as a whole. Read in Juju's source.
func (s *State) changeConfig(changes Settings, removed []string) error {
	config := s.Config()
	maps.Copy(config, changes)
	maps.DeleteFunc(config, func(key string, _ any) bool { return slices.Contains(removed, key) })
	config, err := s.typed(config)
	if err != nil {
		return s.Rules.Wording(err, fmt.Errorf("making updated model configuration: building new model config with removed attributes: %w", err))
	}
	check := s.checkChange
	if s.Rules.RevisedChecks {
		check = s.checkRevisedChange
	}
	if err := check(config); err != nil {
		return err
	}
	s.config = config
	return nil
}

// withoutSeries turns a default-series into a default-base on Juju 3. Read in Juju's source.
func (s *State) withoutSeries(given Settings) (Settings, error) {
	series, hasSeries := given[defaultSeries]
	if !hasSeries || s.Rules.FewerSettings {
		return given, nil
	}
	changes := maps.Clone(given)
	delete(changes, defaultSeries)
	switch _, hasBase := given[defaultBase]; {
	case hasBase && series != "":
		return nil, errors.New("cannot set both default-series and default-base")
	case hasBase:
	case series == "":
		changes[defaultBase] = ""
	default:
		base, err := value.SeriesBase(fmt.Sprint(series))
		if err != nil {
			return nil, NotValid.Errorf("%v", err)
		}
		changes[defaultBase] = base.OS + "@" + base.Channel()
	}
	return changes, nil
}

func (s *State) defaultBase() value.Base {
	if base, err := value.ParseBase(s.Setting(defaultBase)); err == nil {
		return base
	}
	return cmp.Or(s.DefaultBase, value.DefaultBase())
}
