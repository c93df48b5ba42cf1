package agents

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// This file puts relations and saas into the states that trouble between models causes.

// FailSaas cuts a saas off from its offer, for a reason. With none, it is in touch again.
func (m *Model) FailSaas(name, reason string) error {
	return m.stageSettled(func(s *state.State) error {
		saas := s.Saas[name]
		if saas == nil {
			return fmt.Errorf("cannot find saas %q", name)
		}
		saas.Unreachable = reason
		return nil
	})
}

// FailRelation gives a relation the error that the firewaller sets when the offering
// model forbids its ingress. Its units stay in it. Read in Juju's source.
func (m *Model) FailRelation(ends []string, message string) error {
	return m.onRelation(ends, func(_ *state.State, relation *state.Relation) error {
		if relation.Suspended() {
			return errors.New("it is suspended")
		}
		relation.Status = state.NewStatus(state.Error, message)
		return nil
	})
}

// MendRelation undoes FailRelation.
func (m *Model) MendRelation(ends []string) error {
	return m.onRelation(ends, func(_ *state.State, relation *state.Relation) error {
		switch {
		case relation.Status.Value != state.Error:
			return errors.New("it is not in error")
		case len(m.members[relation]) > 0:
			relation.Status = state.NewStatus(state.Joined, "")
		default:
			relation.Status = state.NewStatus(state.Joining, "")
		}
		return nil
	})
}

// SetSuspended suspends or resumes a relation to a saas, as the offering model's admin would.
func (m *Model) SetSuspended(ends []string, suspended bool, reason string) error {
	return m.onRelation(ends, func(s *state.State, relation *state.Relation) error {
		return s.SetSuspended(relation, suspended, reason)
	})
}

func (m *Model) onRelation(ends []string, step func(*state.State, *state.Relation) error) error {
	m.Settle()
	return m.stage(func(s *state.State) error {
		relation, err := s.FindRelation(ends)
		if err == nil {
			err = step(s, relation)
		}
		if err != nil {
			return fmt.Errorf("cannot change relation: %w", err)
		}
		return nil
	})
}
