package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/gnuflag"
	"github.com/juju/juju/core/arch"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/deployer"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

const standardInput = "-"

// input is the bundle that a command was given, with all that alters it.
type input struct {
	argument string
	overlays repeated
	options  deployer.Options
	// offline rules out Charmhub, which is reached through the controller.
	offline bool
	channel string
	query   charms.Query
}

func (in *input) flags(f *gnuflag.FlagSet) {
	f.Var(&in.overlays, "overlay", "A file to merge over the bundle; repeat it for more, in order")
	f.StringVar(&in.options.Target, "target", "", "The target to take from a juju-deployer file")
	f.Var((*repeated)(&in.options.Vars), "var", "NAME=VALUE, in place of an anchored value under \"variables\"")
	f.Var((*repeated)(&in.options.Sets), "set", "APP.OPTION=VALUE, or *.OPTION=VALUE for every charm that has the option")
	f.Var((*repeated)(&in.options.Storage), "storage", "APP:NAME=DIRECTIVE, in place of the bundle's")
	f.Var((*repeated)(&in.options.Devices), "device", "APP:NAME=DIRECTIVE, in place of the bundle's")
	f.StringVar(&in.options.Base, "base", "", "A base, such as ubuntu@24.04, in place of every base and series")
	f.BoolVar(&in.options.Lenient, "lenient", false, "Only warn of misspelt and repeated keys")
	if in.query.Revision = charms.AnyRevision; !in.offline {
		f.StringVar(&in.channel, "channel", "", "The channel of a bundle from Charmhub")
		f.IntVar(&in.query.Revision, "revision", charms.AnyRevision, "The revision of a bundle from Charmhub")
	}
}

func (in *input) init(args []string) (err error) {
	if in.argument, err = onlyArgument(args, "bundle"); err != nil {
		return err
	}
	sources := append([]string{in.argument}, in.overlays...)
	if first := slices.Index(sources, standardInput); first >= 0 && slices.Contains(sources[first+1:], standardInput) {
		return errors.New("standard input can be read only once")
	}
	if in.query.Channel, err = charm.ParseChannelNormalize(cmp.Or(in.channel, string(charm.Stable))); err != nil {
		return fmt.Errorf("--channel: %w", err)
	}
	return nil
}

// load reads the bundle. One that has errors is returned too if anything can be
// made of it, so that the checks against the model can add theirs.
func (in *input) load(ctx context.Context, e *env) (*bundle.Bundle, diag.List, error) {
	source, problems, err := in.open(ctx, e)
	if err != nil {
		return nil, nil, err
	}
	b, reading := deployer.Load(source, in.options)
	if problems = append(problems, reading...); b == nil {
		e.report.Problems(problems)
		return nil, nil, converge.Refusal(problems)
	}
	return b, problems, nil
}

// loadSound reads a bundle that must have no errors.
func (in *input) loadSound(ctx context.Context, e *env) (*bundle.Bundle, error) {
	b, problems, err := in.load(ctx, e)
	e.report.Problems(problems)
	return b, cmp.Or(err, converge.Refusal(problems))
}

// open fetches the bundle, and puts its overlays in the options.
func (in *input) open(ctx context.Context, e *env) (source bundle.Source, problems diag.List, err error) {
	in.options.Repository = os.Getenv("JUJU_REPOSITORY")
	for _, path := range in.overlays {
		overlay, err := openLocal(ctx, e, path)
		if err != nil {
			return source, nil, err
		}
		in.options.Overlays = append(in.options.Overlays, overlay)
	}
	name, inCharmhub := strings.CutPrefix(in.argument, "ch:")
	if !inCharmhub {
		source, err = openLocal(ctx, e, in.argument)
		_, statErr := os.Lstat(in.argument)
		inCharmhub = err != nil && errors.Is(statErr, fs.ErrNotExist) && charm.IsValidName(name)
	}
	switch {
	case inCharmhub && in.offline:
		err = fmt.Errorf("cannot read %s: there is no such file, and a bundle from Charmhub needs a controller", in.argument)
	case inCharmhub:
		source, err = in.download(ctx, e, name)
	case in.channel != "" || in.query.Revision != charms.AnyRevision:
		problems.Warnf(diag.Pos{}, "--channel and --revision choose a bundle from Charmhub, and have no effect on %s", source.Name)
	}
	return source, problems, err
}

// openLocal gives up when ctx ends, since a pipe may never deliver.
func openLocal(ctx context.Context, e *env, path string) (bundle.Source, error) {
	type opened struct {
		source bundle.Source
		err    error
	}
	result := make(chan opened, 1)
	go func() {
		var o opened
		if path == standardInput {
			o.source, o.err = bundle.Read("standard input", e.Stdin, e.Dir)
		} else {
			o.source, o.err = bundle.Open(path)
		}
		result <- o
	}()
	select {
	case o := <-result:
		return o.source, o.err
	case <-ctx.Done():
		return bundle.Source{}, context.Cause(ctx)
	}
}

func (in *input) download(ctx context.Context, e *env, name string) (bundle.Source, error) {
	session, err := e.connect(ctx)
	if err != nil {
		return bundle.Source{}, err
	}
	in.query.Name, in.query.Arch = name, arch.DefaultArchitecture
	archive, err := session.Download(ctx, in.query)
	if err != nil {
		return bundle.Source{}, err
	}
	return bundle.Downloaded("ch:"+name, archive)
}
