package facades

import (
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the calls of the Application facade that only read.

type applicationGet struct {
	Application string `json:"application"`
	Branch      string `json:"branch"`
}

func (g applicationGet) tag() string { return value.ApplicationKind.Tag(g.Application) }

// A setting is an option of a charm or of Juju, with the value in force.
type setting struct {
	Type        string `json:"type"`
	Description string `json:"description"`
	Source      string `json:"source"`
	Default     any    `json:"default,omitempty"`
	Value       any    `json:"value,omitempty"`
}

// with counts a value that equals the default as the default. Read in Juju's source.
func (s setting) with(v any) setting {
	switch {
	case v != nil && v != s.Default:
		s.Source, s.Value = "user", v
	case s.Default != nil:
		s.Source, s.Value = "default", s.Default
	default:
		s.Source = "unset"
	}
	return s
}

func optionsOf(app *state.Application) map[string]setting {
	options := map[string]setting{}
	for name, o := range app.Charm.Config {
		options[name] = setting{Type: o.Type, Description: o.Description, Default: o.Default}.with(app.Options[name])
	}
	if len(options) == 0 {
		return nil
	}
	return options
}

type applicationGetResult struct {
	Application       string             `json:"application"`
	Charm             string             `json:"charm"`
	Channel           string             `json:"channel"`
	Base              base               `json:"base"`
	Config            map[string]setting `json:"config"`
	ApplicationConfig map[string]setting `json:"application-config"`
	Constraints       value.Constraints  `json:"constraints"`
	Bindings          map[string]string  `json:"endpoint-bindings"`
}

func (c *caller) getApplication(args applicationGet) (applicationGetResult, error) {
	if err := checkBranch(args.Branch); err != nil {
		return applicationGetResult{}, err
	}
	return withApplication(c, args.tag(), func(s *state.State, app *state.Application) applicationGetResult {
		config := map[string]setting{}
		for name, f := range s.ConfigFields() {
			config[name] = setting{Type: f.Type, Description: f.Description, Default: f.Default}.with(app.Config[name])
		}
		return applicationGetResult{
			Application: app.Name, Charm: app.Charm.Meta.Name, Channel: app.Origin.Channel.String(), Base: baseOf(app.Origin.Base),
			Config: optionsOf(app), ApplicationConfig: config, Constraints: app.Constraints, Bindings: maps.Clone(app.Bindings),
		}
	})
}

type applicationGetArgs struct {
	Args []applicationGet `json:"args"`
}

// capitalResults is results for the calls that Juju forgot to give a JSON name.
type capitalResults[T any] struct {
	Results []T `json:"Results"`
}

type configResult struct {
	failure
	Config map[string]setting `json:"config"`
}

func (c *caller) charmConfig(args applicationGetArgs) (capitalResults[configResult], error) {
	return capitalResults[configResult]{each(args.Args, func(arg applicationGet) configResult {
		got, err := c.getApplication(arg)
		return configResult{failed(err), got.Config}
	})}, nil
}

// getConstraints refuses a subordinate. Read in Juju's source.
func (c *caller) getConstraints(args entities) (results[constraintsResult], error) {
	return results[constraintsResult]{each(args.Entities, func(e entity) constraintsResult {
		got, err := withApplication(c, e.Tag, func(_ *state.State, app *state.Application) constraintsResult {
			if app.Subordinate() {
				return constraintsResult{failure: failed(state.ErrSubordinateConstraints)}
			}
			return constraintsResult{Constraints: app.Constraints}
		})
		if err != nil {
			return constraintsResult{failure: failed(err)}
		}
		return got
	})}, nil
}

type applicationInfo struct {
	Tag              string                     `json:"tag"`
	Charm            string                     `json:"charm"`
	Base             base                       `json:"base"`
	Channel          string                     `json:"channel,omitempty"`
	Constraints      value.Constraints          `json:"constraints"`
	Principal        bool                       `json:"principal"`
	Exposed          bool                       `json:"exposed"`
	ExposedEndpoints map[string]exposedEndpoint `json:"exposed-endpoints,omitempty"`
	Remote           bool                       `json:"remote"`
	Life             state.Life                 `json:"life"`
	Bindings         map[string]string          `json:"endpoint-bindings"`
}

func (c *caller) applicationsInfo(args entities) (results[result[applicationInfo]], error) {
	return results[result[applicationInfo]]{each(args.Entities, func(e entity) result[applicationInfo] {
		return resultOf(withApplication(c, e.Tag, func(_ *state.State, app *state.Application) *applicationInfo {
			return &applicationInfo{
				Tag: e.Tag, Charm: app.Charm.Meta.Name, Base: baseOf(app.Origin.Base), Channel: app.Origin.Channel.String(),
				Constraints: app.Constraints, Principal: !app.Subordinate(), Life: app.Life, Bindings: maps.Clone(app.Bindings),
				Exposed: len(app.Exposed) > 0, ExposedEndpoints: exposedEndpointsOf(app),
			}
		}))
	})}, nil
}

type charmURLOriginResult struct {
	failure
	URL    string      `json:"url"`
	Origin charmOrigin `json:"charm-origin"`
}

// getCharmURLOrigin gives no type, and a base with no risk. Read in Juju's source.
func (c *caller) getCharmURLOrigin(args applicationGet) (charmURLOriginResult, error) {
	got, err := withApplication(c, args.tag(), func(_ *state.State, app *state.Application) charmURLOriginResult {
		origin := originOf(app.Origin)
		origin.Type, origin.Base.Channel = "", app.Origin.Base.Track
		return charmURLOriginResult{URL: app.Charm.URL.String(), Origin: origin}
	})
	got.failure = failed(err)
	return got, nil
}

type applicationStorageResult struct {
	Error   *apiserver.Error            `json:"Error"`
	Storage map[string]storageDirective `json:"storage-constraints"`
}

func (c *caller) getApplicationStorage(args entities) (results[applicationStorageResult], error) {
	return results[applicationStorageResult]{each(args.Entities, func(e entity) applicationStorageResult {
		directives, err := withApplication(c, e.Tag, func(_ *state.State, app *state.Application) map[string]storageDirective {
			return convert(app.Storage, func(d value.Storage) storageDirective { return storageDirective(d) })
		})
		return applicationStorageResult{wireError(err), directives}
	})}, nil
}
