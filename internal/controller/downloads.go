package controller

import (
	"context"
	"io"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// DownloadResource copies the resource that an application has in use. If the
// controller refuses, as JAAS does a user who may only read, the error is an ErrDenied.
func (r Reader) DownloadResource(ctx context.Context, application, name string, to io.Writer) error {
	err := r.api().DownloadResource(ctx, application, name, to)
	if isA[*rpc.Refusal](err) {
		return classed{err, model.ErrDenied}
	}
	return err
}
