package facades

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/export"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the small facades that are about a model as a whole.

type modelConfigResults struct {
	Config map[string]configValue `json:"config"`
}

type configValue struct {
	Value  any    `json:"value"`
	Source string `json:"source"`
}

func (c *caller) modelGet(none) (modelConfigResults, error) {
	return state.Get(c.model, func(s *state.State) (modelConfigResults, error) {
		config := map[string]configValue{}
		for key, shown := range s.ShownConfig() {
			config[key] = configValue(shown)
		}
		return modelConfigResults{config}, nil
	})
}

type modelSet struct {
	Config state.Settings `json:"config"`
}

func (c *caller) modelSet(args modelSet) error {
	return c.model.Do(func(s *state.State) error {
		if err := s.NeedsSuperuser(args.Config); err != nil && !c.user.Superuser {
			return err
		}
		return s.SetConfig(args.Config)
	})
}

type modelUnset struct {
	Keys []string `json:"keys"`
}

func (c *caller) modelUnset(args modelUnset) error {
	return c.model.Do(func(s *state.State) error { return s.UnsetConfig(args.Keys) })
}

type constraintsResult struct {
	failure
	Constraints value.Constraints `json:"constraints"`
}

func (c *caller) getModelConstraints(none) (constraintsResult, error) {
	return state.Get(c.model, func(s *state.State) (constraintsResult, error) {
		return constraintsResult{Constraints: s.Constraints}, nil
	})
}

func (c *caller) setModelConstraints(args setConstraints) error {
	return c.model.Do(func(s *state.State) error { return s.SetModelConstraints(c.release.constraints(args.Constraints)) })
}

// idOf identifies the nth of a model's spaces or blocks.
func (c *caller) idOf(n int, name string) string {
	if c.release.uuids {
		return c.model.UUIDOf(name)
	}
	return strconv.Itoa(n)
}

type block struct {
	ID      string          `json:"id"`
	Tag     string          `json:"tag"`
	Type    state.BlockType `json:"type"`
	Message string          `json:"message,omitempty"`
}

type blockResults struct {
	Results []result[block] `json:"results,omitempty"`
}

func (c *caller) listBlocks(none) (blockResults, error) {
	return state.Get(c.model, func(s *state.State) (list blockResults, _ error) {
		for i, kind := range state.BlockTypes() {
			if message, on := s.Blocks[kind]; on {
				list.Results = append(list.Results, resultOf(&block{c.idOf(i, string(kind)), value.ModelKind.Tag(s.UUID), kind, message}, nil))
			}
		}
		return list, nil
	})
}

func (c *caller) switchBlockOn(args block) (failure, error) {
	return failed(c.model.Do(func(s *state.State) error { return s.SwitchBlockOn(args.Type, args.Message) })), nil
}

func (c *caller) switchBlockOff(args block) (failure, error) {
	return failed(c.model.Do(func(s *state.State) error { return s.SwitchBlockOff(args.Type) })), nil
}

type entityAnnotations struct {
	Entity      string            `json:"entity"`
	Annotations state.Annotations `json:"annotations"`
}

type annotationsResult struct {
	entityAnnotations
	// Error is there, and empty, after a success too.
	Error failure `json:"error"`
}

// getAnnotations names the entity in an error on Juju 4. Seen on Juju.
func (c *caller) getAnnotations(args entities) (results[annotationsResult], error) {
	return results[annotationsResult]{each(args.Entities, func(e entity) annotationsResult {
		annotations, err := c.annotationsOf(e.Tag)
		if err != nil {
			err = c.release.Rules.Wording(err, fmt.Errorf("while getting annotations to %q: %w", e.Tag, err))
		}
		return annotationsResult{entityAnnotations{e.Tag, annotations}, failed(err)}
	})}, nil
}

func (c *caller) annotationsOf(tag string) (state.Annotations, error) {
	kind, id, err := value.ParseTag(tag)
	if err != nil {
		return nil, err
	}
	return state.Get(c.model, func(s *state.State) (state.Annotations, error) {
		annotations, err := s.AnnotationsOf(kind, id)
		if len(annotations) == 0 {
			return nil, err
		}
		return maps.Clone(annotations), nil
	})
}

type annotationsSet struct {
	Annotations []entityAnnotations `json:"annotations"`
}

// setAnnotations lists only the failures, a lack of access among them, and
// ignores blocks. Read in Juju's source.
func (c *caller) setAnnotations(args annotationsSet) (failures results[failure], _ error) {
	if err := c.admit(writes); err != nil {
		return try(args.Annotations, func(entityAnnotations) error { return err }), nil
	}
	for _, a := range args.Annotations {
		if err := c.annotate(a); err != nil {
			failures.Results = append(failures.Results, failed(fmt.Errorf("while setting annotations to %q: %w", a.Entity, err)))
		}
	}
	return failures, nil
}

func (c *caller) annotate(a entityAnnotations) error {
	kind, id, err := value.ParseTag(a.Entity)
	if err != nil {
		return err
	}
	step := func(s *state.State) error { return s.Annotate(kind, id, a.Annotations) }
	if kind == value.ApplicationKind {
		return c.model.Change([]string{id}, step)
	}
	return c.model.Do(step)
}

type space struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Subnets []subnet `json:"subnets"`
}

type subnet struct {
	CIDR     string     `json:"cidr"`
	Life     state.Life `json:"life"`
	SpaceTag string     `json:"space-tag"`
	VLANTag  int        `json:"vlan-tag"`
	Zones    null       `json:"zones"`
}

func (c *caller) listSpaces(none) (results[space], error) {
	return state.Get(c.model, func(s *state.State) (list results[space], _ error) {
		for i, sp := range s.Spaces {
			listed := space{ID: c.idOf(i, value.SpaceKind.Tag(sp.Name)), Name: sp.Name}
			if sp.CIDR != "" {
				listed.Subnets = []subnet{{CIDR: sp.CIDR, Life: state.Alive, SpaceTag: value.SpaceKind.Tag(sp.Name)}}
			}
			list.Results = append(list.Results, listed)
		}
		return list, nil
	})
}

func (c *caller) exportBundle(none) (stringResult, error) {
	if !c.release.exportBundle {
		return stringResult{}, state.NotImplemented.Errorf("Juju 4.0 doesn't support exporting bundles")
	}
	text, err := state.Get(c.model, export.BundleWithProxies)
	return stringResult{Result: text}, err
}
