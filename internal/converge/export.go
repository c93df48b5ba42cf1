package converge

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Export describes the model as a bundle, and writes nothing.
func (s *Session) Export(ctx context.Context, opts export.Options) (*export.Export, error) {
	var snapshot *model.Snapshot
	err := s.persist(ctx, func() (err error) {
		snapshot, err = s.readWhenStill(ctx, s.readEverything)
		return err
	})
	if err != nil {
		return nil, err
	}
	return export.Model(snapshot, opts)
}

// readEverything takes a snapshot that has the settings of every application.
func (s *Session) readEverything(ctx context.Context) (*model.Snapshot, error) {
	status, err := s.Model.Status(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.Model.Snapshot(ctx, export.Needs(natural.Keys(status.Applications)))
	if err != nil {
		return nil, err
	}
	for _, app := range snapshot.Applications {
		if !app.Dying && app.Settings == nil {
			// It was added between the two reads.
			return nil, model.ErrChanging
		}
	}
	return snapshot, nil
}
