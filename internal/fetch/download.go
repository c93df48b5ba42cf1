package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/hub"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

// downloadAll goes on after a failure, so that the next run has as little as possible to do.
func (f *Folder) downloadAll(ctx context.Context, store *hub.Store, all []download, parallel int) diag.List {
	var total int64
	for _, d := range all {
		total += d.file.Size()
	}
	f.observer.Transferring(len(all), total)
	errs := make([]error, len(all))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, d := range all {
		group.Go(func() error {
			var result Result
			result, errs[i] = f.provide(ctx, store, d)
			f.observer.Settled(d.name, result)
			return nil
		})
	}
	_ = group.Wait() // Each has kept its own error.

	var problems diag.List
	var outage diag.DownloadsUnanswered
	for i, err := range errs {
		if down, ok := errors.AsType[*charms.Outage](err); ok {
			outage.Files, outage.Cause = outage.Files+1, down.Cause
		} else {
			problems = slices.Concat(problems, f.failure(all[i].name, err))
		}
	}
	if outage.Files > 0 {
		problems.Error(diag.Pos{}, outage)
	}
	return problems
}

// failure returns the problem with a file, if there is an error.
func (f *Folder) failure(name string, err error) (problems diag.List) {
	if errors.Is(err, errInTheWay) {
		problems.Error(diag.Pos{}, diag.FileInTheWay{Path: f.path(name)})
	} else if err != nil {
		problems.Error(diag.Pos{}, diag.FileNotFetched{Name: name, Cause: err.Error()})
	}
	return problems
}

// provide downloads a file, or checks the one that is there.
func (f *Folder) provide(ctx context.Context, store *hub.Store, d download) (Result, error) {
	counter := &progress{ctx: ctx, observer: f.observer}
	result := Downloaded
	has, err := f.has(d.name)
	switch {
	case err != nil:
	case has:
		result, err = Kept, f.check(d, counter)
	case d.isImage:
		err = f.downloadImageDetails(ctx, store, d)
	default:
		err = f.write(d.name, 0o666, func(w io.Writer) error { return store.Download(ctx, d.file, io.MultiWriter(w, counter)) })
	}
	f.observer.Transferred(d.file.Size() - counter.bytes)
	if err != nil {
		return Failed, err
	}
	return result, nil
}

// check leaves a file that differs as it is. The operator may have changed it on purpose.
func (f *Folder) check(d download, counter io.Writer) error {
	if d.isImage {
		_, err := f.readImageDetails(d.name)
		return err
	}
	file, err := f.root.Open(d.name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = d.file.Copy(counter, file); errors.Is(err, hub.ErrWrongHash) {
		return errInTheWay
	}
	return err
}

func (f *Folder) downloadImageDetails(ctx context.Context, store *hub.Store, d download) error {
	data, err := store.ImageDetails(ctx, d.file)
	if err != nil {
		return err
	}
	if _, valid := charm.ImageIn(data); !valid {
		return errors.New("what Charmhub sent does not name an image")
	}
	return f.writeBytes(d.name, 0o600, data)
}

// readImageDetails returns the image that a file names.
func (f *Folder) readImageDetails(name string) (string, error) {
	data, err := f.root.ReadFile(name)
	details, valid := charm.ImageIn(data)
	if err == nil && !valid {
		err = errInTheWay
	}
	return details.RegistryPath, err
}

// BundleName returns that of a bundle from Charmhub in the folder.
func BundleName(b *hub.Bundle) string {
	return fmt.Sprintf("bundles/%s_r%d.bundle", b.Name, b.Revision)
}

// keepBundle saves the bundle itself, if it is from Charmhub.
func (f *Folder) keepBundle(b *hub.Bundle) diag.List {
	if b == nil {
		return nil
	}
	name, result := BundleName(b), Kept
	old, has, err := f.read(name)
	switch {
	case err == nil && !has:
		result, err = Downloaded, f.writeBytes(name, 0o666, b.Archive)
	case err == nil && !bytes.Equal(old, b.Archive):
		err = errInTheWay
	}
	if err == nil {
		f.observer.Settled(name, result)
	}
	return f.failure(name, err)
}

// progress counts the bytes of one file, and stops their copying when the run ends.
type progress struct {
	ctx      context.Context
	observer Observer
	bytes    int64
}

func (p *progress) Write(data []byte) (int, error) {
	p.bytes += int64(len(data))
	p.observer.Transferred(int64(len(data)))
	return len(data), context.Cause(p.ctx)
}
