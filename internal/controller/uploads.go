package controller

import (
	"context"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmfile"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Upload implements apply.Target.
func (w Writer) Upload(ctx context.Context, a plan.Upload) (string, error) {
	local, err := charmfile.Read(a.Path)
	if err != nil {
		return "", fmt.Errorf("cannot read local charm %s: %w", a.Path, err)
	}
	if err := local.CheckUpload(w.server().Version, a.Force); err != nil {
		return "", err
	}
	archive, err := local.Archive()
	if err != nil {
		return "", fmt.Errorf("cannot pack local charm %s: %w", a.Path, err)
	}
	defer archive.Close()
	url, err := w.api().UploadCharm(ctx, a.Name, local.Revision, archive.SectionReader)
	return url, w.classify(err)
}

// AddResources implements apply.Target.
func (w Writer) AddResources(ctx context.Context, a plan.AddResources) (map[string]string, error) {
	pending := make([]api.Resource, len(a.Resources))
	for i, r := range a.Resources {
		pending[i] = api.Resource{
			Name: r.Meta.Name, Type: string(r.Meta.Type), Path: r.Meta.Path, Description: r.Meta.Description,
			Origin: api.FromStore, Revision: r.Revision,
		}
		if r.Uploaded {
			pending[i].Origin = api.FromUpload
		}
	}
	ids, err := w.api().AddPendingResources(ctx, a.Application, a.Charm.Ref.URL, originOf(a.Charm.Ref, a.Charm.Base), pending)
	if err != nil {
		return nil, w.classify(err)
	}
	byName := map[string]string{}
	for i, r := range a.Resources {
		byName[r.Meta.Name] = ids[i]
		if !r.Uploaded {
			continue
		}
		if err := w.uploadResource(ctx, a.Application, r, ids[i]); err != nil {
			return nil, w.classify(fmt.Errorf("cannot upload %s: %w", r.Meta.Name, err))
		}
	}
	return byName, nil
}

func (w Writer) uploadResource(ctx context.Context, application string, r charms.Resource, pendingID string) error {
	contents, err := r.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	return w.api().UploadResource(ctx, api.ResourceUpload{
		Application: application, Name: r.Meta.Name, PendingID: pendingID, Filename: r.Source, Contents: contents,
	})
}
