// Package fetch fills a folder with all that a bundle takes from outside, and with an
// overlay that makes the bundle use it:
//
//	overlay.yaml, images.txt
//	charms/CHARM_rREVISION.charm
//	resources/CHARM/RESOURCE_rREVISION/FILE
//	bundles/BUNDLE_rREVISION.bundle
//	SERIES/CHARM, for a juju-deployer branch
//
// Nothing appears under such a name until it is whole, and only the first two are ever replaced.
package fetch

import (
	"context"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/hub"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

// Observer follows a fetch. Its methods are called from many goroutines.
type Observer interface {
	// CheckingOut comes before git runs, which may ask for a password.
	CheckingOut(name string)
	// Transferring announces the files that are to be downloaded or checked.
	Transferring(files int, bytes int64)
	// Transferred adds to the bytes that are done.
	Transferred(bytes int64)
	// Settled says what became of a file or a checkout.
	Settled(name string, result Result)
}

// Result is what became of a file or a checkout.
type Result int

// The results.
const (
	Failed Result = iota
	// Kept means that it was there already.
	Kept
	Downloaded
	Cloned
	Updated
)

// Request is what to fetch from Charmhub.
type Request struct {
	Bundle *bundle.Bundle
	// Applications are those in scope. Charms may lack one whose charm is local.
	Applications []string
	Charms       charms.Set
	// Base is the one that the operator gave for what has none. It may be empty.
	Base base.Base
	// Source is the bundle itself, if it is from Charmhub.
	Source *hub.Bundle
	// Registry is where the overlay names the images, if it is not empty.
	Registry string
	Parallel int
}

// Fill downloads what the folder lacks. Only if it then has everything does it write
// the overlay and the list of images.
func (f *Folder) Fill(ctx context.Context, store *hub.Store, req Request) (images int, problems diag.List) {
	needs, problems := listNeeds(ctx, store, req)
	old, err := f.readIndex()
	if problems = append(problems, f.failure(OverlayName, err)...); problems.Errors() > 0 {
		return 0, problems
	}
	problems = slices.Concat(problems, f.downloadAll(ctx, store, needs.downloads(), req.Parallel), f.keepBundle(req.Source))
	if problems.Errors() > 0 {
		return 0, problems
	}
	index, listing := f.index(req, needs)
	if problems = append(problems, listing...); problems.Errors() > 0 {
		return 0, problems
	}
	return len(index.images), append(problems, f.writeIndex(index, old)...)
}
