package facades

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the calls of the Application facade that change one that is deployed.

// changeTagged changes the application that a tag names.
func (c *caller) changeTagged(tag string, step func(*state.State, *state.Application) error) error {
	name, err := value.ApplicationKind.ID(tag)
	if err != nil {
		return err
	}
	return c.model.ChangeApplication(name, step)
}

// checkBranch accepts the only branch that the sandbox has.
func checkBranch(name string) error {
	if name != "" && name != "master" {
		return state.NotFound.Errorf("branch %q not found", name)
	}
	return nil
}

type configSetArgs struct {
	Args []configSet `json:"Args"`
}

type configSet struct {
	Application string            `json:"application"`
	Generation  string            `json:"generation"`
	Config      map[string]string `json:"config"`
	ConfigYAML  string            `json:"config-yaml"`
}

func (c *caller) setConfigs(args configSetArgs) (results[failure], error) {
	return try(args.Args, func(arg configSet) error {
		if err := checkBranch(arg.Generation); err != nil {
			return err
		}
		if arg.ConfigYAML != "" && c.release.noSettingsYAML {
			return state.NotImplemented.Errorf("config yaml not supported not implemented")
		}
		return c.model.ChangeApplication(arg.Application, func(s *state.State, app *state.Application) error {
			settings, err := parseSettings(arg.Application, arg.Config, arg.ConfigYAML)
			if err == nil {
				err = s.Configure(app, settings)
			}
			if err != nil {
				return fmt.Errorf("parsing settings for application: %w", err)
			}
			return nil
		})
	}), nil
}

type configUnsetArgs struct {
	Args []configUnset `json:"Args"`
}

type configUnset struct {
	applicationGet
	Options []string `json:"options"`
}

func (c *caller) unsetApplicationsConfig(args configUnsetArgs) (results[failure], error) {
	return try(args.Args, func(arg configUnset) error {
		if err := checkBranch(arg.Branch); err != nil {
			return err
		}
		return c.model.ChangeApplication(arg.Application, func(s *state.State, app *state.Application) error {
			return s.Unconfigure(app, arg.Options)
		})
	}), nil
}

type setConstraints struct {
	Application string            `json:"application"`
	Constraints value.Constraints `json:"constraints"`
}

func (c *caller) setConstraints(args setConstraints) error {
	return c.model.ChangeApplication(args.Application, func(s *state.State, app *state.Application) error {
		return s.SetConstraints(app, c.release.constraints(args.Constraints))
	})
}

type mergeBindingsArgs struct {
	Args []mergeBindings `json:"args"`
}

type mergeBindings struct {
	Tag      string            `json:"application-tag"`
	Bindings map[string]string `json:"bindings"`
	Force    bool              `json:"force"`
}

func (c *caller) mergeBindings(args mergeBindingsArgs) (results[failure], error) {
	return try(args.Args, func(arg mergeBindings) error {
		return c.changeTagged(arg.Tag, func(s *state.State, app *state.Application) error {
			return s.MergeBindings(app, arg.Bindings, arg.Force)
		})
	}), nil
}

type applicationExpose struct {
	Application string                     `json:"application"`
	Endpoints   map[string]exposedEndpoint `json:"exposed-endpoints"`
}

func (c *caller) expose(args applicationExpose) error {
	return c.model.ChangeApplication(args.Application, func(s *state.State, app *state.Application) error {
		return s.Expose(app, convert(args.Endpoints, func(e exposedEndpoint) state.Exposure { return state.Exposure(e) }))
	})
}

type applicationUnexpose struct {
	Application string   `json:"application"`
	Endpoints   []string `json:"exposed-endpoints"`
}

func (c *caller) unexpose(args applicationUnexpose) error {
	return c.model.ChangeApplication(args.Application, func(_ *state.State, app *state.Application) error {
		return app.Unexpose(args.Endpoints)
	})
}

type addRelation struct {
	Endpoints []string `json:"endpoints"`
}

type addRelationResult struct {
	Endpoints map[string]charmRelation `json:"endpoints"`
}

func (c *caller) addRelation(args addRelation) (reply addRelationResult, err error) {
	err = c.model.Change(applicationsOf(args.Endpoints), func(s *state.State) error {
		r, err := s.AddRelation(args.Endpoints)
		if err != nil {
			return err
		}
		reply.Endpoints = keyBy(r.Endpoints, func(e state.Endpoint) (string, charmRelation) { return e.Application, charmRelation(e.Relation) })
		return nil
	})
	return reply, err
}

func applicationsOf(endpoints []string) []string {
	return each(endpoints, func(end string) string {
		application, _, _ := strings.Cut(end, ":")
		return application
	})
}
