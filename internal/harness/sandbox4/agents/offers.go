package agents

import (
	"context"
	"errors"
	"io/fs"
	"time"
)

// offererPatience bounds the wait for news of a relation to reach the offering model.
const offererPatience = 90 * time.Second

const consumingRelations = `
	SELECT o.offerer_model_uuid, r.uuid FROM relation r
	JOIN relation_endpoint re ON re.relation_uuid = r.uuid JOIN application_endpoint e ON e.uuid = re.endpoint_uuid
	JOIN application_remote_offerer o USING (application_uuid)`

// offerersBehind reports whether Juju's worker has yet to tell another model that
// a relation to its offer has begun or is ending. Real agents take long enough
// over their hooks for that. If the relation went any sooner, the offer would
// keep its connection for ever.
func (m *Model) offerersBehind(ctx context.Context) (behind bool, err error) {
	err = m.each(ctx, consumingRelations, func(offerer, relation string) error {
		inStep, err := m.inStep(ctx, offerer, relation)
		behind = behind || !inStep
		return err
	})
	switch {
	case !behind:
		m.behindSince = time.Time{}
	case m.behindSince.IsZero():
		m.behindSince = time.Now()
	}
	return behind && time.Since(m.behindSince) < offererPatience, err
}

// inStep reports whether a relation is alive in both models, or in neither.
func (m *Model) inStep(ctx context.Context, offerer, relation string) (bool, error) {
	other, err := m.controller.Database(offerer)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil // It is on another controller, which cannot be reached.
	}
	if err != nil {
		return true, err
	}
	const alive = `SELECT count(*) FROM relation WHERE uuid = ? AND life_id = 0`
	var here, there int
	err = errors.Join(m.db.QueryRowContext(ctx, alive, relation).Scan(&here), other.QueryRowContext(ctx, alive, relation).Scan(&there), other.Close())
	return here == there, err
}
