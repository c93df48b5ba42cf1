package agents

import (
	"context"
	"errors"

	"github.com/juju/juju/core/status"
	"github.com/juju/juju/core/unit"
	applicationservice "github.com/juju/juju/domain/application/service"
)

const (
	// A charm's source_id of 2 stands for an application of another model.
	newPods = `
		SELECT u.uuid, u.name FROM unit u JOIN charm c ON c.uuid = u.charm_uuid
		WHERE u.life_id = 0 AND c.source_id != 2 AND u.uuid NOT IN (SELECT unit_uuid FROM unit_agent_presence) ORDER BY u.rowid`
	belowScale = `
		SELECT a.uuid, a.name FROM application a JOIN application_scale s ON s.application_uuid = a.uuid
		WHERE a.life_id = 0 AND s.scale > (SELECT count(*) FROM unit WHERE application_uuid = a.uuid)`
	surplusPods = `
		SELECT u.uuid, u.name FROM unit u JOIN application_scale s USING (application_uuid)
		WHERE u.life_id = 0 AND s.scale <= (SELECT count(*) FROM unit WHERE application_uuid = u.application_uuid AND rowid < u.rowid)`
)

// tendPods brings each Kubernetes application to its scale, a unit in each round.
func (m *Model) tendPods(ctx context.Context) error {
	if !m.kubernetes {
		return nil
	}
	return errors.Join(
		m.each(ctx, belowScale, func(_, name string) error {
			_, err := m.juju.Application().AddCAASUnits(ctx, name, applicationservice.AddUnitArg{})
			return err
		}),
		m.each(ctx, newPods, func(_, name string) error { return m.startPod(ctx, unit.Name(name)) }),
		m.each(ctx, surplusPods, func(uuid, name string) error {
			if !m.due(name) {
				return nil
			}
			_, err := m.juju.Removal().RemoveUnit(ctx, unit.UUID(uuid), false, false, 0)
			return err
		}),
	)
}

func (m *Model) startPod(ctx context.Context, name unit.Name) error {
	pod := applicationservice.UpdateCAASUnitParams{ProviderID: new(name.String()), K8sPodStatus: new(now(status.Running, ""))}
	return errors.Join(m.juju.Application().UpdateCAASUnit(ctx, name, pod), m.startUnit(ctx, name))
}

// keepSecretsInside has a Kubernetes model store secrets in Juju's database, and
// not in its cluster. No service allows that choice.
func (m *Model) keepSecretsInside(ctx context.Context) error {
	if !m.kubernetes {
		return nil
	}
	db, err := m.controller.Database("controller")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `
		UPDATE model_secret_backend SET secret_backend_uuid = (SELECT uuid FROM secret_backend WHERE name = 'internal')
		WHERE model_uuid = ?`, m.uuid)
	return errors.Join(err, db.Close())
}
