package controller

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/hub"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// lookUpTimeout is short because a bastion may have no route to Charmhub at all.
const lookUpTimeout = 4 * time.Second

// ReadOnlyStore returns a store for a plan that will not be applied.
func (r Reader) ReadOnlyStore(charmhubURL string) charms.Store {
	return &readOnlyStore{Reader: r, charmhubURL: charmhubURL}
}

// readOnlyStore is a charms.Store that adds nothing to the model. For a charm that
// the model lacks, it asks Charmhub directly.
type readOnlyStore struct {
	Reader
	charmhubURL string
	unreachable atomic.Bool
}

// Describe implements charms.Store.
func (r *readOnlyStore) Describe(ctx context.Context, ref model.CharmRef, _ base.Base, _ bool) (*charms.Metadata, error) {
	metadata, err := r.Installed(ctx, ref.URL)
	if !isA[*rpc.Refusal](err) {
		return metadata, err
	}
	if r.unreachable.Load() {
		return nil, charms.ErrUnchecked
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	found, err := charmhub.LookUp(ctx, r.charmhubURL, charmhub.Query{Name: ref.Name, Revision: &ref.Revision})
	if err != nil {
		logger.Debugf("cannot read %s from Charmhub: %v", ref.URL, err)
		r.unreachable.Store(true)
		return nil, charms.ErrUnchecked
	}
	return hub.MetadataOf(ref.Name, found.Revision)
}

// DownloadBundle fetches a bundle's archive from Charmhub, and checks it against
// the hash that the controller was told.
func (r Reader) DownloadBundle(ctx context.Context, q charms.Query) (archive []byte, err error) {
	err = retry.Transient(ctx, func() error {
		archive, err = r.downloadBundle(ctx, q)
		return err
	})
	return archive, err
}

func (r Reader) downloadBundle(ctx context.Context, q charms.Query) ([]byte, error) {
	found, err := r.resolve(ctx, q)
	if err != nil {
		return nil, err
	}
	if found.Origin.Type != api.TypeBundle {
		return nil, fmt.Errorf("%s is a charm, not a bundle; use juju deploy for a charm", q.Name)
	}
	info, err := r.api().DownloadInfo(ctx, found)
	if err != nil {
		return nil, r.classify(fmt.Errorf("cannot locate bundle %s: %w", q.Name, err))
	}
	archive, err := download(ctx, info.URL)
	if err != nil {
		return nil, fmt.Errorf("cannot download bundle %s: %w", q.Name, err)
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(archive)); !strings.EqualFold(sum, info.Origin.Hash) {
		return nil, fmt.Errorf("cannot trust bundle %s: its SHA-256 is %s, and Charmhub says %q", q.Name, sum, info.Origin.Hash)
	}
	return archive, nil
}

func download(ctx context.Context, url string) ([]byte, error) {
	archive, err := charmhub.Download(ctx, url)
	if refused, ok := errors.AsType[*charmhub.StatusError](err); ok && refused.IsBusy() {
		return nil, classed{err, model.ErrTransient}
	}
	return archive, err
}
