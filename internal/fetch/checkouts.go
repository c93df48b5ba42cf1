package fetch

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/juju-bundler/juju-bundler/internal/deployer"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/git"
)

// CheckOut clones the branches of some services that the folder lacks. With update, it
// moves the others too. It takes one at a time, since git may ask for a password.
func (f *Folder) CheckOut(ctx context.Context, checkouts map[string]deployer.Checkout, services []string, update bool) diag.List {
	var problems diag.List
	seen := map[string]bool{}
	for _, service := range services {
		c, hasBranch := checkouts[service]
		if !hasBranch || seen[c.Path] {
			continue
		}
		seen[c.Path] = true
		name, _ := f.nameOf(c.Path)
		f.observer.CheckingOut(name)
		result, err := f.checkOut(ctx, name, c, update, &problems)
		f.observer.Settled(name, result)
		if has, _ := f.has(path.Join(name, ".gitmodules")); has && (result == Cloned || result == Updated) {
			problems.Warn(c.At, diag.SubmodulesNotFetched{Path: c.Path})
		}
		switch {
		case ctx.Err() != nil:
			return problems
		case errors.Is(err, git.ErrNotInstalled):
			problems.Error(c.At, diag.GitMissing{})
			return problems
		case err != nil:
			problems.Error(c.At, diag.CheckoutFailed{Path: c.Path, Cause: err.Error()})
		}
	}
	return problems
}

func (f *Folder) checkOut(ctx context.Context, name string, c deployer.Checkout, update bool, problems *diag.List) (Result, error) {
	// This fails for a name that leads out of the folder, which git would follow. So would a
	// .git that is a file, as in a linked working tree.
	info, err := f.root.Stat(path.Join(name, ".git"))
	switch {
	case err == nil && info.IsDir():
		return revisit(ctx, c, update, problems)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Failed, f.blameLink(name, err)
	}
	if entries, _ := fs.ReadDir(f.root.FS(), name); len(entries) > 0 {
		problems.Warn(c.At, diag.CheckoutNotFromGit{Path: c.Path})
		return Kept, nil
	}
	err = f.build(name, func(aside string) error {
		if err := git.Checkout(f.path(aside)).Clone(ctx, c.Source); err != nil {
			return err
		}
		// An empty directory gives way.
		_ = f.root.Remove(name)
		return nil
	})
	if err != nil {
		return Failed, err
	}
	return Cloned, nil
}

// revisit deals with a checkout that is there already.
func revisit(ctx context.Context, c deployer.Checkout, update bool, problems *diag.List) (Result, error) {
	checkout := git.Checkout(c.Path)
	state, err := checkout.Compare(ctx, c.Source)
	if err == nil && update && state.SameOrigin {
		if err = checkout.Fetch(ctx, c.Source); err == nil && state.Changed {
			// A commit that looked like the operator's may be under one of the repository's tags.
			state, err = checkout.Compare(ctx, c.Source)
		}
	}
	switch {
	case err != nil:
		return Failed, err
	case !state.SameOrigin:
		problems.Error(c.At, diag.CheckoutOfAnotherRepository{Path: c.Path})
	case state.Changed && (update || !state.AtSource):
		problems.Error(c.At, diag.CheckoutHasChanges{Path: c.Path, StopsUpdate: true})
	case update:
		return move(ctx, checkout, c.Source)
	case !state.AtSource:
		problems.Error(c.At, diag.CheckoutElsewhere{Path: c.Path, Wanted: c.Source.Wanted()})
	case state.Changed:
		problems.Warn(c.At, diag.CheckoutHasChanges{Path: c.Path})
		return Kept, nil
	default:
		return Kept, nil
	}
	return Failed, nil
}

func move(ctx context.Context, checkout git.Checkout, to git.Source) (Result, error) {
	switch moved, err := checkout.Move(ctx, to); {
	case err != nil:
		return Failed, err
	case moved:
		return Updated, nil
	}
	return Kept, nil
}
