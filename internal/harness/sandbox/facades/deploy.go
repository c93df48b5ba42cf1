package facades

import (
	"fmt"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the calls of the Application facade that bring charms and units.

type applicationsDeploy struct {
	Applications []applicationDeploy `json:"applications"`
}

type applicationDeploy struct {
	Application   string                   `json:"application"`
	CharmURL      string                   `json:"charm-url"`
	CharmOrigin   charmOrigin              `json:"charm-origin"`
	NumUnits      int                      `json:"num-units"`
	Placement     []placement              `json:"placement"`
	Config        map[string]string        `json:"config"`
	ConfigYAML    string                   `json:"config-yaml"`
	Constraints   value.Constraints        `json:"constraints"`
	Storage       map[string]value.Storage `json:"storage"`
	Devices       map[string]state.Device  `json:"devices"`
	Bindings      map[string]string        `json:"endpoint-bindings"`
	Resources     map[string]string        `json:"resources"`
	AttachStorage []string                 `json:"attach-storage"`
	Force         bool                     `json:"Force"`
}

var errAttachStorage = state.NotImplemented.Errorf("attaching storage is not implemented")

func (c *caller) deploy(args applicationsDeploy) (results[failure], error) {
	return try(args.Applications, func(arg applicationDeploy) error {
		if len(arg.AttachStorage) > 0 {
			return errAttachStorage
		}
		origin, err := arg.CharmOrigin.parse()
		if err != nil {
			return err
		}
		settings, err := parseSettings(arg.Application, arg.Config, arg.ConfigYAML)
		if err != nil {
			return err
		}
		return c.model.Deploy(state.Deployment{
			Name: arg.Application, CharmURL: arg.CharmURL, Origin: origin, NumUnits: arg.NumUnits, Placements: parsePlacements(arg.Placement),
			Settings: settings, Constraints: c.release.constraints(arg.Constraints), Bindings: arg.Bindings,
			Storage: arg.Storage, Devices: arg.Devices, Resources: arg.Resources, Force: arg.Force,
		})
	}), nil
}

func parsePlacements(list []placement) []state.Placement {
	return each(list, func(p placement) state.Placement { return state.Placement(p) })
}

// parseSettings takes YAML of the form "APPLICATION: {key: value}".
func parseSettings(application string, strings map[string]string, text string) (state.Input, error) {
	var byApplication map[string]state.Settings
	if err := yaml.Unmarshal([]byte(text), &byApplication); err != nil {
		return state.Input{}, fmt.Errorf("cannot parse settings data: %w", err)
	}
	typed, ok := byApplication[application]
	if text != "" && !ok {
		return state.Input{}, fmt.Errorf("no settings found for %q", application)
	}
	return state.Input{Strings: strings, YAML: typed}, nil
}

type applicationSetCharm struct {
	Application string                      `json:"application"`
	CharmURL    string                      `json:"charm-url"`
	CharmOrigin charmOrigin                 `json:"charm-origin"`
	Config      map[string]string           `json:"config-settings"`
	ConfigYAML  string                      `json:"config-settings-yaml"`
	Bindings    map[string]string           `json:"endpoint-bindings"`
	Resources   map[string]string           `json:"resource-ids"`
	Storage     map[string]storageDirective `json:"storage-constraints"`
	Directives  map[string]storageDirective `json:"storage-directives"`
	Force       bool                        `json:"force"`
	ForceBase   bool                        `json:"force-base"`
	ForceUnits  bool                        `json:"force-units"`
}

// setCharm gets past a block if units are forced. Read in Juju's source.
func (c *caller) setCharm(args applicationSetCharm) error {
	if err := c.admit(changes); err != nil && !args.ForceUnits {
		return err
	}
	origin, err := args.CharmOrigin.parse()
	if err != nil {
		return err
	}
	settings, err := parseSettings(args.Application, args.Config, args.ConfigYAML)
	if err != nil {
		return err
	}
	if c.release.storageDirectives {
		args.Storage = args.Directives
	}
	return c.model.ChangeApplication(args.Application, func(s *state.State, app *state.Application) error {
		return s.SetCharm(app, state.Refresh{
			CharmURL: args.CharmURL, Origin: origin, Settings: settings, Bindings: args.Bindings, Resources: args.Resources,
			Storage: convert(args.Storage, func(d storageDirective) value.Storage { return value.Storage(d) }),
			Force:   args.Force, ForceBase: args.ForceBase,
		})
	})
}

type addUnits struct {
	Application   string      `json:"application"`
	NumUnits      int         `json:"num-units"`
	Placement     []placement `json:"placement"`
	AttachStorage []string    `json:"attach-storage"`
}

type addUnitsResult struct {
	Units []string `json:"units"`
}

func (c *caller) addUnits(args addUnits) (addUnitsResult, error) {
	if c.model.Kubernetes() {
		return addUnitsResult{}, state.NotSupported.Errorf("adding units to a container-based model not supported")
	}
	if len(args.AttachStorage) > 0 {
		return addUnitsResult{}, errAttachStorage
	}
	units, err := c.model.AddUnits(args.Application, args.NumUnits, parsePlacements(args.Placement))
	return addUnitsResult{units}, err
}

type scaleApplications struct {
	Applications []scaleApplication `json:"applications"`
}

type scaleApplication struct {
	Tag         string `json:"application-tag"`
	Scale       int    `json:"scale"`
	ScaleChange int    `json:"scale-change"`
}

type scaleResult struct {
	failure
	Info *scaleInfo `json:"info,omitempty"`
}

type scaleInfo struct {
	Scale int `json:"num-units"`
}

func (c *caller) scaleApplications(args scaleApplications) (results[scaleResult], error) {
	if !c.model.Kubernetes() {
		return results[scaleResult]{}, state.NotSupported.Errorf("scaling applications on a non-container model not supported")
	}
	return results[scaleResult]{each(args.Applications, func(arg scaleApplication) scaleResult {
		scale := arg.Scale
		err := c.changeTagged(arg.Tag, func(_ *state.State, app *state.Application) error {
			if arg.Scale != 0 && arg.ScaleChange != 0 {
				return state.NotValid.Errorf("requesting both scale and scale-change not valid")
			}
			if arg.ScaleChange != 0 {
				scale = app.Scale + arg.ScaleChange
			}
			if err := app.CheckScalable(); err != nil {
				return err
			}
			return app.SetScale(scale)
		})
		if err != nil {
			return scaleResult{failure: failed(err)}
		}
		return scaleResult{Info: &scaleInfo{scale}}
	})}, nil
}

type unitsResolved struct {
	Tags  entities `json:"tags"`
	Retry bool     `json:"retry"`
	All   bool     `json:"all"`
}

// resolveUnitErrors skips the failed hook unless it is told to retry. Read in Juju's source.
func (c *caller) resolveUnitErrors(args unitsResolved) (results[failure], error) {
	if args.All {
		return results[failure]{}, state.NotImplemented.Errorf("resolving all units is not implemented")
	}
	how := state.SkipHook
	if args.Retry {
		how = state.RetryHook
	}
	return try(args.Tags.Entities, func(e entity) error {
		return c.withUnit(e.Tag, func(_ *state.State, unit *state.Unit) error { return unit.Resolve(how) })
	}), nil
}

// withUnit runs a step on the unit that a tag names.
func (c *caller) withUnit(tag string, step func(*state.State, *state.Unit) error) error {
	name, err := value.UnitKind.ID(tag)
	if err != nil {
		return err
	}
	return c.model.Do(func(s *state.State) error {
		unit, err := s.Unit(name)
		if err != nil {
			return err
		}
		return step(s, unit)
	})
}
