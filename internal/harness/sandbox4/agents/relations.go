package agents

import (
	"context"
	"errors"

	"github.com/juju/juju/core/relation"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/core/unit"
	relationerrors "github.com/juju/juju/domain/relation/errors"
)

const (
	unitsToJoin = `
		SELECT r.uuid, u.name FROM relation r
		JOIN relation_endpoint re ON re.relation_uuid = r.uuid JOIN application_endpoint e ON e.uuid = re.endpoint_uuid
		JOIN unit u USING (application_uuid) JOIN unit_agent_presence p ON p.unit_uuid = u.uuid
		WHERE r.life_id = 0 AND u.life_id = 0
		AND NOT EXISTS (SELECT 1 FROM relation_unit ru WHERE ru.relation_endpoint_uuid = re.uuid AND ru.unit_uuid = u.uuid)
		ORDER BY r.relation_id, u.rowid`
	// The status type 0 is "joining".
	relationsJoined = `
		SELECT DISTINCT s.relation_uuid, s.relation_uuid FROM relation_status s
		JOIN relation_endpoint re USING (relation_uuid) JOIN relation_unit ru ON ru.relation_endpoint_uuid = re.uuid
		WHERE s.relation_status_type_id = 0`
	// A unit of another model has no agent here, and Juju's own worker speaks for it.
	unitsToLeave = `
		SELECT ru.uuid, u.name FROM relation_unit ru
		JOIN relation_endpoint re ON re.uuid = ru.relation_endpoint_uuid JOIN relation r ON r.uuid = re.relation_uuid
		JOIN unit u ON u.uuid = ru.unit_uuid JOIN unit_agent_presence p ON p.unit_uuid = u.uuid
		WHERE r.life_id > 0 OR u.life_id > 0`
)

// tendRelations has units enter and leave scope. Juju adds a subordinate when its principal enters.
func (m *Model) tendRelations(ctx context.Context) error {
	return errors.Join(
		m.each(ctx, unitsToJoin, func(uuid, name string) error { return m.join(ctx, uuid, name) }),
		m.each(ctx, relationsJoined, func(uuid, _ string) error {
			return m.juju.Status().SetRemoteRelationStatus(ctx, relation.UUID(uuid), now(status.Joined, ""))
		}),
		m.each(ctx, unitsToLeave, func(uuid, name string) error {
			if m.busy(name) {
				return nil
			}
			return m.juju.Removal().LeaveScope(ctx, relation.UnitUUID(uuid))
		}),
	)
}

func (m *Model) join(ctx context.Context, relationUUID, name string) error {
	pair := [2]string{relationUUID, name}
	if m.outsiders[pair] {
		return nil
	}
	err := m.juju.Relation().EnterScope(ctx, relation.UUID(relationUUID), unit.Name(name), nil)
	if errors.Is(err, relationerrors.PotentialRelationUnitNotValid) {
		m.outsiders[pair] = true
		return nil
	}
	return err
}
