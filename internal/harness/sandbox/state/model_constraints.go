package state

import (
	"cmp"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// SetModelConstraints replaces the model's constraints. Juju 3 asks the cloud about them,
// and keeps even those that it does not support. Read in Juju's source.
func (s *State) SetModelConstraints(cons value.Constraints) error {
	err := cmp.Or(s.Cloud.checkConstraints(cons), s.Cloud.checkOverlap(cons))
	if s.Rules.RevisedChecks {
		err = s.checkRevisedConstraints(cons)
	}
	if err == nil {
		s.Constraints = cons
	}
	return err
}

// checkOverlap refuses a flavour together with what it decides. Read in Juju's source.
func (c Cloud) checkOverlap(cons value.Constraints) error {
	const ambiguous = "ambiguous constraints: %q overlaps with %q"
	switch {
	case c != OpenStack || cons.InstanceType == nil:
		return nil
	case cons.Cores != nil:
		return fmt.Errorf(ambiguous, "cores", "instance-type")
	case cons.Mem != nil:
		return fmt.Errorf(ambiguous, "instance-type", "mem")
	}
	return nil
}

// checkRevisedConstraints does not ask the cloud, as Juju 4 does not. Read in its source.
func (s *State) checkRevisedConstraints(cons value.Constraints) error {
	if err := s.checkSpacesOf(cons); err != nil {
		return NotFound.Errorf("space not found for model constraint %q: %v", s.UUID, err)
	}
	if container := valueOf(cons.Container); container != "" && container != "none" && !s.hasContainerType(container) {
		return NotValid.Errorf("invalid container type for model constraint %q", s.UUID)
	}
	return cons.Validate()
}
