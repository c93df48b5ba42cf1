package state

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// UpdateStorage replaces the directives from which an application's later units get
// their storage. What its units have already stays. Read in Juju's source.
//
// A store or a field that is left out goes back to its default, as when deploying.
// That is assumed, as the harsher of two readings: the code that brought the call
// replaces all, and accounts of a later 3.6 have it merge.
func (s *State) UpdateStorage(app *Application, given map[string]value.Storage) (err error) {
	defer annotate(&err, "cannot update storage constraints")
	if app.Life != Alive {
		return errNotAlive
	}
	for _, name := range sortedKeys(given) {
		if _, ok := app.Charm.Meta.Storage[name]; !ok {
			// Unlike a deployment's, this refusal has a code. Read in a comment in Juju's source.
			return NotSupported.Errorf("charm %q has no store called %q", app.Charm.Meta.Name, name)
		}
	}
	directives, err := s.storageDirectives(app.Charm, given)
	if err != nil {
		return err
	}
	if err := s.checkSameProviders(app.Storage, directives); err != nil {
		return err
	}
	app.Storage = directives
	return nil
}

// checkSameProviders keeps each store on Kubernetes with its type of provider, since
// a pod's volumes cannot change. Read in Juju's pull request 22287, which is later
// than 3.6.14. The words are assumed.
func (s *State) checkSameProviders(old, directives map[string]value.Storage) error {
	for _, name := range sortedKeys(directives) {
		from, to := s.providerName(old[name].Pool), s.providerName(directives[name].Pool)
		if s.Kubernetes() && from != to {
			return fmt.Errorf("cannot change the provider type of storage %q from %q to %q", name, from, to)
		}
	}
	return nil
}
