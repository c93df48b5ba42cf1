package converge

import (
	"bytes"
	"context"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"

	"github.com/juju-bundler/juju-bundler/internal/export"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// A Saver keeps what fill writes as a file of an export, unless fill fails.
type Saver func(path string, fill func(io.Writer) error) error

// Export describes the model as a bundle, and writes nothing to it. save is needed
// only with export.IncludeSecrets.
func (s *Session) Export(ctx context.Context, opts export.Options, save Saver) (*export.Export, error) {
	var snapshot *model.Snapshot
	// They outlast an attempt, so that a lost connection does not fetch a file twice.
	opts.Downloads = map[export.Upload]export.Download{}
	err := s.persist(ctx, func() (err error) {
		if snapshot, err = s.readWhenStill(ctx, s.readEverything); err != nil {
			return err
		}
		return s.downloadAll(ctx, export.Uploads(snapshot, opts), save, opts.Downloads)
	})
	if err != nil {
		return nil, err
	}
	return export.Model(snapshot, opts)
}

// downloadAll adds to downloads those of the uploads that it lacks.
func (s *Session) downloadAll(ctx context.Context, uploads []export.Upload, save Saver, downloads map[export.Upload]export.Download) error {
	for _, upload := range uploads {
		if _, done := downloads[upload]; done {
			continue
		}
		var download export.Download
		var err error
		if upload.IsImage() {
			download.Image, err = s.downloadImage(ctx, upload)
		} else {
			err = save(upload.Path(), func(w io.Writer) error { return s.downloadFile(ctx, upload, w) })
		}
		if errors.Is(err, model.ErrDenied) {
			download.Refusal = err
		} else if err != nil {
			return fmt.Errorf("cannot download resource %s of %s: %w", upload.Meta.Name, upload.Application, err)
		}
		downloads[upload], s.advanced = download, true
	}
	return nil
}

func (s *Session) downloadImage(ctx context.Context, upload export.Upload) (charm.DockerImageDetails, error) {
	var details bytes.Buffer
	if err := s.Model.DownloadResource(ctx, upload.Application, upload.Meta.Name, &details); err != nil {
		return charm.DockerImageDetails{}, err
	}
	return charm.UnmarshalDockerResource(details.Bytes())
}

func (s *Session) downloadFile(ctx context.Context, upload export.Upload, to io.Writer) error {
	sum := sha512.New384()
	if err := s.Model.DownloadResource(ctx, upload.Application, upload.Meta.Name, io.MultiWriter(to, sum)); err != nil {
		return err
	}
	if charm.Fingerprint(sum.Sum(nil)).String() != upload.Fingerprint {
		// Someone may have uploaded another since the model was read.
		return fmt.Errorf("it does not have the fingerprint that the model lists: %w", model.ErrStale)
	}
	return nil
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
