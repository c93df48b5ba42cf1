package agents

import (
	"context"
	"fmt"

	"github.com/juju/juju/core/status"
)

// FailApplication gives a Kubernetes application the error that Juju sets when
// the cluster refuses to make its pods.
func (m *Model) FailApplication(ctx context.Context, name, message string) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	app, err := m.st.Application(name)
	if err == nil {
		err = app.SetOperatorStatus(status.StatusInfo{Status: status.Error, Message: message})
	}
	if err != nil {
		return fmt.Errorf("cannot fail application %s: %w", name, err)
	}
	return nil
}

// FailProfile gives a machine the error that Juju sets when LXD refuses a charm's profile.
func (m *Model) FailProfile(ctx context.Context, id, message string) error {
	if err := m.Settle(ctx); err != nil {
		return err
	}
	machine, err := m.st.Machine(id)
	if err == nil {
		err = machine.SetModificationStatus(status.StatusInfo{Status: status.Error, Message: message})
	}
	if err != nil {
		return fmt.Errorf("cannot fail the profile of machine %s: %w", id, err)
	}
	return nil
}
