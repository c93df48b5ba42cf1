package state

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Annotations are the notes that clients keep on an entity.
type Annotations map[string]string

// AnnotationsOf returns an entity's own annotations. One that does not exist
// gives "permission denied", and not "not found". Seen on Juju.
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
	return nil, ErrPermission
}

// Annotate merges changes into an entity's annotations. An empty value deletes,
// and a key with a dot is refused. Seen on Juju. That an empty key is refused
// too is assumed.
func (s *State) Annotate(kind value.Kind, id string, changes Annotations) error {
	annotations, err := s.AnnotationsOf(kind, id)
	if err != nil {
		return err
	}
	for _, key := range sortedKeys(changes) {
		if key == "" || strings.Contains(key, ".") {
			return fmt.Errorf("cannot update annotations on %s: invalid key %q", kind.Tag(id), key)
		}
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
