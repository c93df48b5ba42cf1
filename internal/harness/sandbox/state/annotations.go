package state

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Annotations are the notes that clients keep on an entity.
type Annotations map[string]string

// AnnotationsOf returns an entity's own annotations. One that does not exist
// gives "permission denied", and not "not found". On Juju 4 its error has no
// code. Seen on Juju.
func (s *State) AnnotationsOf(kind value.Kind, id string) (Annotations, error) {
	switch kind {
	case value.ModelKind:
		if id == s.UUID {
			return s.Annotations, nil
		}
	case value.MachineKind:
		if machine, err := s.Machine(id); err == nil {
			return machine.Annotations, nil
		}
	case value.ApplicationKind:
		if app, err := s.Application(id); err == nil {
			return app.Annotations, nil
		}
	case value.UnitKind:
		if unit, err := s.Unit(id); err == nil {
			return unit.Annotations, nil
		}
	}
	return nil, s.Rules.Wording(ErrPermission, fmt.Errorf("unable to find UUID for ID: %q not found", id))
}

// Annotate merges changes into an entity's annotations. An empty value deletes,
// and a key with a dot is refused. Seen on Juju. That an empty key is refused
// too is assumed of Juju 3, and was read in the source of Juju 4.
func (s *State) Annotate(kind value.Kind, id string, changes Annotations) error {
	annotations, err := s.AnnotationsOf(kind, id)
	if err != nil {
		return err
	}
	for _, key := range sortedKeys(changes) {
		if key == "" || strings.Contains(key, ".") {
			return s.Rules.Wording(fmt.Errorf("cannot update annotations on %s: invalid key %q", kind.Tag(id), key), invalidKey(key))
		}
	}
	if s.replacing {
		clear(annotations)
	}
	for key, text := range changes {
		if text == "" {
			delete(annotations, key)
		} else {
			annotations[key] = text
		}
	}
	return nil
}

func invalidKey(key string) error {
	if key == "" {
		return errors.New("key is empty string: invalid key")
	}
	return fmt.Errorf("key %q contains period: invalid key", key)
}

// SetReplacing says whether Annotate first deletes all of an entity's annotations, as it
// did during the development of Juju 4. An empty value is then left out, and a write of
// no keys leaves none. Read in Juju's source.
func (s *State) SetReplacing(on bool) error {
	if !s.Rules.ReplaceableAnnotations {
		return fmt.Errorf("cannot replace annotations: Juju %s always merges them", s.Version)
	}
	s.replacing = on
	return nil
}

// DropAnnotations does what a migration from Juju 3.6 to Juju 4 does. Seen on Juju.
// That it takes those of units too is assumed.
func (s *State) DropAnnotations() {
	clear(s.Annotations)
	for _, m := range s.Machines {
		clear(m.Annotations)
	}
	for _, app := range s.Applications {
		clear(app.Annotations)
		for _, unit := range app.Units {
			clear(unit.Annotations)
		}
	}
}
