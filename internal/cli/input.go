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

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/arch"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

const standardInput = "-"

// input is the bundle that a command was given, with all that alters it.
type input struct {
	argument string
	overlays repeated
	options  load.Options
	// offline rules out Charmhub, which is reached through the controller.
	offline bool
	channel string
	query   charms.Query
	// withoutController, if it is set, is how a bundle is downloaded.
	withoutController func(context.Context, charms.Query) ([]byte, error)
}

func (in *input) flags(f *gnuflag.FlagSet) {
	f.Var(&in.overlays, "overlay", "A file to merge over the bundle; repeat it for more, in order")
	f.StringVar(&in.options.Target, "target", "", "The target to take from a juju-deployer file")
	f.Var((*repeated)(&in.options.Vars), "var", "Replace an anchored value under \"variables\"")
	f.Var((*repeated)(&in.options.Sets), "set", "Set an option; * as APP means every charm that has it")
	f.Var((*repeated)(&in.options.Storage), "storage", "Replace a storage directive of the bundle")
	f.Var((*repeated)(&in.options.Devices), "device", "Replace a device directive of the bundle")
	f.StringVar(&in.options.Base, "base", "", "A base, such as ubuntu@24.04, in place of every base and series")
	f.BoolVar(&in.options.Lenient, "lenient", false, "Only warn of misspelt and repeated keys")
	in.query.Revision = charms.AnyRevision
	if !in.offline {
		f.StringVar(&in.channel, "channel", "", "The channel of a bundle from Charmhub")
		f.IntVar(&in.query.Revision, "revision", charms.AnyRevision, "The revision of a bundle from Charmhub")
	}
}

func (in *input) init(args []string) (err error) {
	if err := in.checkStrayValue(args); err != nil {
		return err
	}
	in.argument, err = onlyArgument(args, "bundle")
	if err != nil {
		return err
	}
	if err := checkReadOnce(in.sources()); err != nil {
		return err
	}
	in.query.Channel, err = charm.ParseChannelNormalize(cmp.Or(in.channel, string(charm.Stable)))
	if err != nil {
		return fmt.Errorf("--channel: %w", err)
	}
	return nil
}

func (in *input) sources() []string { return append([]string{in.argument}, in.overlays...) }

func checkReadOnce(sources []string) error {
	if len(filter.Among(sources, []string{standardInput})) > 1 {
		return errors.New("standard input can be read only once")
	}
	return nil
}

// checkStrayValue refuses an argument that may belong to --set or --var, as in
// "--set db.password hunter2". It may be a secret, so it must not be printed, or
// be looked up on Charmhub as the name of a bundle.
func (in *input) checkStrayValue(args []string) error {
	const forms = "--set takes APP.OPTION=VALUE and --var takes NAME=VALUE, each as one argument"
	sets, vars := in.options.Sets, in.options.Vars
	if len(args) > 1 && len(sets)+len(vars) > 0 {
		return fmt.Errorf("expected one bundle, but got %d arguments: %s", len(args), forms)
	}
	wellFormed := all(sets, bundle.IsSetArgument) && all(vars, load.IsVarArgument)
	if wellFormed || len(args) != 1 || args[0] == standardInput {
		return nil
	}
	if _, err := os.Lstat(args[0]); err != nil {
		return errors.New(forms)
	}
	return nil
}

func all(values []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !ok(value) })
}

// load reads the bundle into a job. It takes one that has errors too, if any of it
// could be read, so that the checks against the model can add their problems.
func (in *input) load(ctx context.Context, e *env, job *converge.Job) error {
	source, opening, err := in.open(ctx, e)
	if err != nil {
		return err
	}
	b, quirks, reading := load.Bundle(source, in.options)
	problems := slices.Concat(opening, reading)
	if b == nil {
		e.report.Problems(problems)
		return converge.Refusal(problems)
	}
	job.Bundle, job.Quirks, job.Problems = b, quirks, problems
	return nil
}

// loadSound is load for a bundle that must have no errors.
func (in *input) loadSound(ctx context.Context, e *env, job *converge.Job) error {
	if err := in.load(ctx, e, job); err != nil {
		return err
	}
	e.report.Problems(job.Problems)
	return converge.Refusal(job.Problems)
}

// open fetches the bundle, and puts its overlays in the options.
func (in *input) open(ctx context.Context, e *env) (bundle.Source, diag.List, error) {
	in.options.Repository = os.Getenv("JUJU_REPOSITORY")
	for _, path := range in.overlays {
		overlay, err := openLocal(ctx, e, path)
		if err != nil {
			return bundle.Source{}, nil, err
		}
		in.options.Overlays = append(in.options.Overlays, overlay)
	}
	if name, ok := charmhubName(in.argument); ok {
		source, err := in.download(ctx, e, name)
		return source, nil, err
	}
	source, err := openLocal(ctx, e, in.argument)
	if err != nil {
		return bundle.Source{}, nil, err
	}
	var problems diag.List
	if in.channel != "" || in.query.Revision != charms.AnyRevision {
		problems.Warn(diag.Pos{}, diag.CharmhubFlagsIgnored{File: source.Name})
	}
	return source, problems, nil
}

// charmhubName returns the name in "ch:NAME", or a bare name that no file has.
func charmhubName(argument string) (string, bool) {
	if name, ok := strings.CutPrefix(argument, "ch:"); ok {
		return name, true
	}
	_, err := os.Lstat(argument)
	return argument, errors.Is(err, fs.ErrNotExist) && charm.IsValidName(argument)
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
	if in.offline {
		return bundle.Source{}, fmt.Errorf("cannot read %s: there is no such file, and a bundle from Charmhub needs a controller", in.argument)
	}
	const step = "Downloading the bundle..."
	download := in.withoutController
	if download != nil {
		e.report.Doing(step)
	} else {
		session, err := e.connect(ctx, step)
		if err != nil {
			return bundle.Source{}, err
		}
		download = session.Download
	}
	in.query.Name, in.query.Arch = name, arch.DefaultArchitecture
	archive, err := download(ctx, in.query)
	if err != nil {
		return bundle.Source{}, err
	}
	return bundle.Downloaded("ch:"+name, archive)
}
