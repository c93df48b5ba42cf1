package agents

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/juju/juju/core/application"
	"github.com/juju/juju/core/permission"
)

// Export is what "juju export-bundle" would say of a model, had Juju 4 kept
// that command. It is read from the database, so it owes nothing to the facades
// that Bundler reads through.
type Export struct {
	// Applications, Machines and Saas hold values by name, and then by a dotted path.
	Applications section     `json:"applications"`
	Machines     section     `json:"machines"`
	Saas         section     `json:"saas"`
	Relations    [][2]string `json:"relations"`
}

type section map[string]map[string]string

// set takes a key such as "web.options.port".
func (s section) set(key, value string) error {
	name, path, _ := strings.Cut(key, ".")
	if s[name] == nil {
		s[name] = map[string]string{}
	}
	s[name][path] = value
	return nil
}

// ownApplications leaves out those that stand for an application of another model.
const ownApplications = `WITH a AS (
	SELECT app.*, app.uuid AS application_uuid, c.reference_name, c.revision, c.source_id
	FROM application app JOIN charm c ON c.uuid = app.charm_uuid WHERE c.source_id != 2) `

// applicationQueries each find keys and their values. A charm's source_id of 1 is Charmhub.
var applicationQueries = []string{
	`SELECT name || '.charm', iif(source_id = 1, '', 'local:') || reference_name FROM a`,
	`SELECT name || '.revision', revision FROM a WHERE source_id = 1`,
	`SELECT name || '.channel', concat_ws('/', coalesce(nullif(track, ''), 'latest'), risk, nullif(branch, ''))
		FROM a JOIN application_channel USING (application_uuid) WHERE source_id = 1`,
	`SELECT name || '.trust', 'true' FROM a JOIN application_setting USING (application_uuid) WHERE trust`,
	`SELECT name || '.options.' || key, coalesce(value, 'null') FROM a JOIN application_config USING (application_uuid)`,
	`SELECT name || '.annotations.' || key, value FROM a JOIN annotation_application USING (uuid)`,
	`SELECT a.name || '.bindings.', s.name FROM a JOIN space s ON s.uuid = a.space_uuid`,
	`SELECT a.name || '.bindings.' || r.name, s.name FROM a JOIN application_endpoint e USING (application_uuid)
		JOIN charm_relation r ON r.uuid = e.charm_relation_uuid JOIN space s ON s.uuid = coalesce(e.space_uuid, a.space_uuid)`,
	`SELECT a.name || '.bindings.' || b.name, s.name FROM a JOIN application_extra_endpoint e USING (application_uuid)
		JOIN charm_extra_binding b ON b.uuid = e.charm_extra_binding_uuid JOIN space s ON s.uuid = coalesce(e.space_uuid, a.space_uuid)`,
	`SELECT a.name || '.storage.' || storage_name, concat_ws(',', p.name, count, size_mib || 'M')
		FROM a JOIN application_storage_directive d USING (application_uuid) JOIN storage_pool p ON p.uuid = d.storage_pool_uuid`,
	`SELECT a.name || '.devices.' || d.name, concat_ws(',', count, type) FROM a JOIN device_constraint d USING (application_uuid)`,
	// A resource's state_id of 0 is the one in use, and not the store's latest.
	`SELECT a.name || '.resources.' || charm_resource_name, coalesce(r.revision, 'uploaded')
		FROM a JOIN application_resource ar USING (application_uuid) JOIN resource r ON r.uuid = ar.resource_uuid WHERE r.state_id = 0`,
	`SELECT a.name || '.exposed-endpoints.' || coalesce(r.name, '') || '.' || x.target, 'exposed' FROM a JOIN (
			SELECT application_uuid, application_endpoint_uuid, cidr AS target FROM application_exposed_endpoint_cidr UNION
			SELECT application_uuid, application_endpoint_uuid, name FROM application_exposed_endpoint_space JOIN space ON uuid = space_uuid
		) x USING (application_uuid)
		LEFT JOIN application_endpoint e ON e.uuid = x.application_endpoint_uuid LEFT JOIN charm_relation r ON r.uuid = e.charm_relation_uuid`,
	`SELECT a.name || '.offers.' || o.name || '.endpoints', group_concat(r.name, ' ' ORDER BY r.name)` + offeredEndpoints + `GROUP BY o.uuid`,
}

const offeredEndpoints = `
	FROM a JOIN application_endpoint e USING (application_uuid) JOIN charm_relation r ON r.uuid = e.charm_relation_uuid
	JOIN offer_endpoint oe ON oe.endpoint_uuid = e.uuid JOIN offer o ON o.uuid = oe.offer_uuid `

// Export returns an Export as JSON.
func (m *Model) Export(ctx context.Context) ([]byte, error) {
	export := Export{Applications: section{}, Machines: section{}, Saas: section{}}
	errs := []error{
		m.exportConstraints(ctx, export.Applications),
		m.exportOfferAccess(ctx, export.Applications),
		m.each(ctx, `SELECT name || '.annotations.' || key, value FROM machine JOIN annotation_machine USING (uuid)`, export.Machines.set),
		m.each(ctx, `SELECT name || '.url', offer_url FROM application a JOIN application_remote_offerer r ON r.application_uuid = a.uuid`, export.Saas.set),
		m.each(ctx, `
			SELECT min(application_name || ':' || endpoint_name), max(application_name || ':' || endpoint_name)
			FROM v_relation_endpoint_identifier WHERE application_name NOT LIKE 'remote-%' GROUP BY relation_uuid HAVING count(*) = 2`,
			func(one, other string) error {
				export.Relations = append(export.Relations, [2]string{one, other})
				return nil
			}),
	}
	for _, query := range applicationQueries {
		errs = append(errs, m.each(ctx, ownApplications+query, export.Applications.set))
	}
	data, err := json.MarshalIndent(export, "", "  ")
	return data, errors.Join(append(errs, err)...)
}

func (m *Model) exportConstraints(ctx context.Context, into section) error {
	return m.each(ctx, ownApplications+`SELECT uuid, name FROM a`, func(uuid, name string) error {
		cons, err := m.juju.Application().GetApplicationConstraints(ctx, application.UUID(uuid))
		return errors.Join(err, into.set(name+".constraints", cons.String()))
	})
}

func (m *Model) exportOfferAccess(ctx context.Context, into section) error {
	return m.each(ctx, ownApplications+`SELECT DISTINCT o.uuid, a.name || '.offers.' || o.name`+offeredEndpoints, func(uuid, offer string) error {
		users, err := m.juju.Access().ReadAllUserAccessForTarget(ctx, permission.ID{ObjectType: permission.Offer, Key: uuid})
		for _, user := range users {
			err = errors.Join(err, into.set(offer+".acl."+user.UserName.Name(), string(user.Access)))
		}
		return err
	})
}
