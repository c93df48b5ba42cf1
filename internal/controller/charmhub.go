package controller

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	apicharms "github.com/juju/juju/api/client/charms"
	"github.com/juju/juju/charmhub"
	"github.com/juju/juju/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

const (
	// peekTimeout is short because a bastion may have no route to Charmhub at all.
	peekTimeout     = 4 * time.Second
	downloadTimeout = 2 * time.Minute
	maxDownload     = 64 << 20
)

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
	if err == nil || errors.Is(err, model.ErrDisconnected) || ctx.Err() != nil {
		return metadata, err
	}
	if r.unreachable.Load() {
		return nil, charms.ErrUnchecked
	}
	entity, err := peek(ctx, r.charmhubURL, ref.Name, ref.Revision)
	if err != nil {
		logger.Debugf("cannot read %s from Charmhub: %v", ref.URL, err)
		r.unreachable.Store(true)
		return nil, charms.ErrUnchecked
	}
	return metadataOf(entity)
}

func peek(ctx context.Context, charmhubURL, name string, revision int) (transport.RefreshEntity, error) {
	client, err := charmhub.NewClient(charmhub.Config{URL: charmhubURL, Logger: logger, HTTPClient: &http.Client{Timeout: peekTimeout}})
	if err != nil {
		return transport.RefreshEntity{}, err
	}
	request, err := charmhub.InstallOneFromRevision(name, revision)
	if err != nil {
		return transport.RefreshEntity{}, err
	}
	replies, err := client.Refresh(ctx, request)
	switch {
	case err != nil:
		return transport.RefreshEntity{}, err
	case len(replies) != 1:
		return transport.RefreshEntity{}, fmt.Errorf("asked about one revision, and heard of %d", len(replies))
	case replies[0].Error != nil:
		return transport.RefreshEntity{}, replies[0].Error
	}
	return replies[0].Entity, nil
}

func metadataOf(entity transport.RefreshEntity) (*charms.Metadata, error) {
	meta, err := charm.ReadMeta(strings.NewReader(entity.MetadataYAML))
	if err != nil {
		return nil, fmt.Errorf("cannot read the metadata of %s: %w", entity.Name, err)
	}
	metadata := &charms.Metadata{Meta: meta, Config: charm.NewConfig()}
	if text := strings.TrimSpace(entity.ConfigYAML); text != "" && text != "{}" {
		if metadata.Config, err = charm.ReadConfig(strings.NewReader(text)); err != nil {
			return nil, fmt.Errorf("cannot read the options of %s: %w", entity.Name, err)
		}
	}
	for _, b := range entity.Bases {
		if parsed, err := base.ParseBase(b.Name, b.Channel); err == nil {
			metadata.Bases = append(metadata.Bases, parsed)
			build := charm.Base{Name: parsed.OS, Channel: charm.Channel{Track: parsed.Channel.Track}, Architectures: []string{b.Architecture}}
			metadata.Builds = append(metadata.Builds, build)
		}
	}
	return metadata, nil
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
	if found.Origin.Type != "bundle" {
		return nil, fmt.Errorf("%s is a charm, not a bundle; juju deploy takes those", q.Name)
	}
	info, err := apicharms.NewClient(r.conn(ctx)).GetDownloadInfo(found.URL, found.Origin)
	if err != nil {
		return nil, r.classify(fmt.Errorf("cannot locate bundle %s: %w", q.Name, err), charmhubFault)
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
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return nil, classed{errors.New(response.Status), model.ErrTransient}
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return yamltree.ReadAll(response.Body, maxDownload)
}
