package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/fetch"
	"github.com/juju-bundler/juju-bundler/internal/hub"
	"github.com/juju-bundler/juju-bundler/internal/juju/arch"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// defaultDownloads hides the round trips of a slow link, and asks little of Charmhub.
const defaultDownloads = 16

type fetchCommand struct {
	input
	flagSet *gnuflag.FlagSet
	job     converge.Job
	// machines is what --base and --arch say of the site.
	machines                   model.Platform
	dir, registry, charmhubURL string
	update                     bool
}

func (*fetchCommand) info() cmd.Info {
	return cmd.Info{
		Name:    "fetch",
		Args:    "BUNDLE",
		Purpose: "Download a bundle's charms and resources, with no controller.",
		Doc: `
--out gets each charm and file resource, overlay.yaml, which makes the bundle
use them, and images.txt. Each branch of a juju-deployer file is cloned there
with git. A rerun fetches only what is missing.
`,
		Examples: `
    juju bundler fetch ./bundle.yaml --overlay revisions.yaml --out ./offline
    juju bundler fetch ./deployer.yaml --target production --out . --update
`,
	}
}

func (x *fetchCommand) flags(f *gnuflag.FlagSet, e *env) {
	x.flagSet = f
	x.input.flags(f)
	scopeFlags(f, &x.job.Scope)
	e.timeoutFlag(f)
	f.Lookup("base").Usage = "The base, such as ubuntu@24.04, where the bundle states none or a retired one"
	f.StringVar(&x.machines.Arch, "arch", arch.DefaultArchitecture, "The architecture, where the bundle states none")
	f.StringVar(&x.dir, "out", "", "The directory to fill")
	f.StringVar(&x.registry, "registry", "", "Name the images in this registry, which you copy them to")
	f.StringVar(&x.charmhubURL, "charmhub-url", "", "Another Charmhub, such as a mirror. CHARMHUB_URL also sets it")
	f.BoolVar(&x.update, "update", false, "Move each clean checkout to what its branch names now")
	f.IntVar(&e.parallel, "parallel", defaultDownloads, "The maximum number of requests to Charmhub at one time")
}

func (x *fetchCommand) init(args []string, _ *env) (err error) {
	x.registry = strings.TrimSuffix(x.registry, "/")
	x.charmhubURL = cmp.Or(x.charmhubURL, os.Getenv("CHARMHUB_URL"), hub.DefaultURL)
	switch {
	case x.dir == "" || x.dir == standardInput:
		return errors.New("--out must name the directory to fill")
	case x.registry != "" && !fetch.IsRegistry(x.registry):
		return errors.New("--registry takes HOST[:PORT][/PATH], such as registry.example.com:5000, with a dot or a port in HOST")
	case !isWebAddress(x.charmhubURL):
		return errors.New("--charmhub-url and CHARMHUB_URL take an address that begins with https:// or http://")
	}
	if _, err := arch.Parse(x.machines.Arch); err != nil {
		return fmt.Errorf("--arch: %w", err)
	}
	// A site file's base is also the deploy's, where it replaces every other.
	if x.options.KeepBases = isTyped(x.flagSet, "base"); x.options.KeepBases {
		// Loading the bundle reports one that is not valid.
		x.machines.Base, _ = base.ParseStated(x.options.Base)
	}
	// Passwords and licence files may exist only at the site.
	x.options.SkipMissingIncludes = true
	if x.options.FetchInto, err = filepath.Abs(x.dir); err != nil {
		return err
	}
	x.overlays = slices.DeleteFunc(x.overlays, x.isFetchedOverlay)
	return x.input.init(args)
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "https" || address.Scheme == "http")
}

// isFetchedOverlay reports whether a path is that of an overlay which a fetch has written, or which
// this one will. A site file lists it for the deploy, and here it would hide every charm.
func (x *fetchCommand) isFetchedOverlay(path string) bool {
	absolute, _ := filepath.Abs(path)
	return absolute == filepath.Join(x.options.FetchInto, fetch.OverlayName) || fetch.IsOverlay(path)
}

func (x *fetchCommand) run(ctx context.Context, e *env) (err error) {
	store := hub.New(x.charmhubURL, e.parallel)
	req := fetch.Request{Base: x.machines.Base, Registry: x.registry, Parallel: e.parallel}
	x.withoutController = func(ctx context.Context, q charms.Query) ([]byte, error) {
		source, err := store.Bundle(ctx, q)
		req.Source = &source
		return source.Archive, err
	}
	if err := x.loadSound(ctx, e, &x.job); err != nil {
		return err
	}
	req.Bundle, req.Applications = x.job.Bundle, x.job.Applications()
	if problems := x.job.Scope.Check(req.Bundle, nil); problems.Errors() > 0 {
		return unfinished(ctx, e, problems)
	}
	folder, err := fetch.Open(x.options.FetchInto, e.report)
	if err != nil {
		return fmt.Errorf("cannot use %s: %w", x.dir, err)
	}
	defer func() { err = errors.Join(err, folder.Close()) }()

	if err := unfinished(ctx, e, folder.CheckOut(ctx, x.job.Quirks.Checkouts, req.Applications, x.update)); err != nil {
		return err
	}
	e.report.Doing("Looking up the charms...")
	var problems diag.List
	if req.Charms, problems, err = converge.ChooseCharms(ctx, store, x.job, x.machines); err != nil {
		return err
	}
	if err := unfinished(ctx, e, problems); err != nil {
		return err
	}
	images, problems := folder.Fill(ctx, store, req)
	if err := unfinished(ctx, e, problems); err != nil {
		return err
	}
	e.report.Fetched(filepath.Join(x.dir, fetch.ImagesName), images, x.deployArguments(req))
	return nil
}

// deployArguments returns what a deploy needs, besides the arguments of the fetch.
func (x *fetchCommand) deployArguments(req fetch.Request) (args []string) {
	if req.Source != nil {
		args = append(args, filepath.Join(x.dir, fetch.BundleName(req.Source)))
	}
	args = append(args, "--overlay", filepath.Join(x.dir, fetch.OverlayName))
	for _, machine := range req.Bundle.Machines {
		// An overlay cannot change a machine's base without taking the place of all the machines.
		if !req.Base.Empty() && machine.Base.At.File == bundle.BaseFlag {
			return append(args, bundle.BaseFlag, req.Base.DisplayString())
		}
	}
	return args
}

// unfinished prints the problems of one step of a fetch, and returns an error if the fetch cannot go on.
func unfinished(ctx context.Context, e *env, problems diag.List) error {
	if ctx.Err() != nil {
		// Whatever was under way has failed only for that reason.
		return context.Cause(ctx)
	}
	e.report.Doing("")
	e.report.Problems(problems)
	if n := problems.Errors(); n > 0 {
		return fmt.Errorf("found %s, so no overlay was written; a rerun keeps what has been fetched", english.Count(n, "error"))
	}
	return nil
}
