package facades

import (
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type storageUpdates struct {
	Updates []storageUpdate `json:"storage-updates"`
}

type storageUpdate struct {
	Tag     string                      `json:"application-tag"`
	Storage map[string]storageDirective `json:"storage-constraints"`
}

// updateApplicationStorage needs write access, and no block stops it. Read in the
// source of Juju 4's facade, and assumed of 3.6's.
func (c *caller) updateApplicationStorage(args storageUpdates) (results[failure], error) {
	return try(args.Updates, func(arg storageUpdate) error {
		if c.release.fixedDirectives {
			return state.NotImplemented.Errorf("UpdateApplicationStorage not implemented")
		}
		name, err := value.ApplicationKind.ID(arg.Tag)
		if err != nil {
			return err
		}
		return c.model.ChangeApplication(name, func(s *state.State, app *state.Application) error {
			return s.UpdateStorage(app, convert(arg.Storage, func(d storageDirective) value.Storage { return value.Storage(d) }))
		})
	}), nil
}
