package agents

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/juju/juju/core/status"
	"github.com/juju/juju/core/unit"
	"github.com/juju/juju/domain/resolve"
)

// term outlasts any sandbox, so leadership needs no renewing.
const term = 365 * 24 * time.Hour

// Condition is a status for units to report. The zero value is idle and active.
type Condition struct {
	Agent    status.Status
	Workload status.Status
	// Message goes with an error, or else with the workload if that is given.
	Message string
	// Age backdates the status.
	Age time.Duration
	// Times is how often an error must be resolved before it stays away.
	Times int
}

const (
	newUnits = `
		SELECT m.name, u.name FROM unit u JOIN machine m USING (net_node_uuid)
		WHERE u.life_id = 0 AND u.uuid NOT IN (SELECT unit_uuid FROM unit_agent_presence) ORDER BY u.rowid`
	runningUnits = `
		SELECT a.name, u.name FROM unit u
		JOIN application a ON a.uuid = u.application_uuid JOIN unit_agent_presence p ON p.unit_uuid = u.uuid`
	liveUnits     = runningUnits + ` WHERE u.life_id = 0`
	resolvedUnits = `SELECT u.uuid, u.name FROM unit u JOIN unit_resolved r ON r.unit_uuid = u.uuid`
	// A subordinate goes with its principal, or with the last relation that keeps it there.
	unwantedSubordinates = `
		SELECT s.uuid, s.name FROM unit s
		JOIN unit_principal up ON up.unit_uuid = s.uuid JOIN unit p ON p.uuid = up.principal_uuid
		WHERE s.life_id = 0 AND (p.life_id > 0 OR NOT EXISTS (
			SELECT 1 FROM relation r
			JOIN relation_endpoint re1 ON re1.relation_uuid = r.uuid JOIN application_endpoint e1 ON e1.uuid = re1.endpoint_uuid
			JOIN relation_endpoint re2 ON re2.relation_uuid = r.uuid JOIN application_endpoint e2 ON e2.uuid = re2.endpoint_uuid
			WHERE r.life_id = 0 AND r.scope_id = 1 AND e1.application_uuid = s.application_uuid AND e2.application_uuid = p.application_uuid))`
	finishedUnits = `
		SELECT uuid, name FROM unit WHERE life_id = 1
		AND uuid NOT IN (SELECT principal_uuid FROM unit_principal UNION SELECT unit_uuid FROM storage_attachment)`
)

func (m *Model) tendUnits(ctx context.Context) error {
	return errors.Join(
		m.each(ctx, newUnits, func(machineID, name string) error {
			if !m.started(machineID) {
				return nil
			}
			return m.startUnit(ctx, unit.Name(name))
		}),
		m.each(ctx, liveUnits+` AND u.charm_uuid != a.charm_uuid`, func(application, name string) error {
			return m.changeCharm(ctx, application, unit.Name(name))
		}),
		m.each(ctx, resolvedUnits, func(_, name string) error { return m.resolve(ctx, unit.Name(name)) }),
		m.each(ctx, unwantedSubordinates, func(uuid, _ string) error {
			_, err := m.juju.Removal().RemoveUnit(ctx, unit.UUID(uuid), false, false, 0)
			return err
		}),
		m.each(ctx, finishedUnits, func(uuid, name string) error {
			if m.busy(name) {
				return nil
			}
			return m.juju.Removal().MarkUnitAsDead(ctx, unit.UUID(uuid))
		}),
		m.electLeaders(ctx),
	)
}

func (m *Model) startUnit(ctx context.Context, name unit.Name) error {
	condition, ok := m.conditions[name.String()]
	if !ok {
		condition = m.conditions[name.Application()]
	}
	return errors.Join(m.juju.Status().SetUnitPresence(ctx, name), m.report(ctx, name, condition))
}

// busy reports whether a unit's agent is in a hook, or stopped at one that failed.
func (m *Model) busy(name string) bool {
	agent := m.reported[name].Agent
	return agent == status.Executing || agent == status.Error
}

func (m *Model) changeCharm(ctx context.Context, application string, name unit.Name) error {
	if m.busy(name.String()) || !m.due(name.String()) {
		return nil
	}
	charm, err := m.juju.Application().GetCharmLocatorByApplicationName(ctx, application)
	if err != nil {
		return err
	}
	return m.juju.Application().UpdateUnitCharm(ctx, name, charm)
}

// report sets a unit's statuses.
func (m *Model) report(ctx context.Context, name unit.Name, c Condition) error {
	since := time.Now().Add(-c.Age)
	agent := status.StatusInfo{Status: cmp.Or(c.Agent, status.Idle), Since: &since}
	workload := status.StatusInfo{Status: cmp.Or(c.Workload, status.Active), Since: &since}
	switch {
	case c.Agent == status.Error:
		agent.Message = cmp.Or(c.Message, `hook failed: "install"`)
	case c.Agent != "" && c.Workload == "":
		agent.Message = c.Message
	default:
		workload.Message = c.Message
	}
	m.reported[name.String()] = c
	return errors.Join(m.juju.Status().SetUnitWorkloadStatus(ctx, name, workload), m.juju.Status().SetUnitAgentStatus(ctx, name, agent))
}

// resolve runs a failed hook again, as "juju resolved" asks.
func (m *Model) resolve(ctx context.Context, name unit.Name) error {
	mode, err := m.juju.Resolve().UnitResolveMode(ctx, name)
	if err != nil {
		return err
	}
	next := m.reported[name.String()]
	next.Age = 0
	next.Times--
	if next.Times < 1 || mode == resolve.ResolveModeNoHooks {
		next = Condition{Workload: next.Workload}
	}
	return errors.Join(m.juju.Resolve().ClearResolved(ctx, name), m.report(ctx, name, next))
}

// electLeaders gives each application without a leader its first running unit.
// Juju takes leadership from a unit when it removes it.
func (m *Model) electLeaders(ctx context.Context) error {
	present := map[string]bool{}
	err := m.each(ctx, `SELECT uuid, name FROM unit`, func(_, name string) error {
		present[name] = true
		return nil
	})
	if err != nil {
		return err
	}
	return m.each(ctx, liveUnits+` ORDER BY u.rowid`, func(application, name string) error {
		if present[m.leaders[application]] {
			return nil
		}
		if err := m.leadership.Claim(application, name, term); err != nil {
			return err
		}
		m.leaders[application] = name
		return nil
	})
}
