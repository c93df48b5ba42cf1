package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
	"github.com/juju/juju/cmd/modelcmd"
	"github.com/juju/juju/juju/osenv"

	"github.com/juju-bundler/juju-bundler/internal/controller"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

// defaultParallel lets the charms of a large bundle be looked up in one wave.
// Writes, which cost a controller more, are held to far fewer by package apply.
const defaultParallel = 32

// env is what commands share: some flags, the streams, and the way to the model.
type env struct {
	*cmd.Context
	report *view.Report

	model, controller string
	timeout           time.Duration
	parallel          int
	format            view.Format
	show              view.Options

	juju    *modelcmd.ModelCommandBase
	session *converge.Session
}

func (e *env) modelFlags(f *gnuflag.FlagSet) {
	e.juju.SetFlags(f)
	f.StringVar(&e.model, "m", "", "The model, as [CONTROLLER:]NAME")
	f.StringVar(&e.model, "model", "", "")
	f.StringVar(&e.controller, "c", "", "The controller")
	f.StringVar(&e.controller, "controller", "", "")
	f.DurationVar(&e.timeout, "timeout", 0, "Give up after this long, such as 45m, and exit 4; 0 is never")
}

// planFlags declares the flags of the commands that print a plan.
func (e *env) planFlags(f *gnuflag.FlagSet) {
	e.modelFlags(f)
	e.formatFlag(f, view.Text, view.JSON, view.DOT)
	f.IntVar(&e.parallel, "parallel", defaultParallel, "The most calls to have in flight")
	f.BoolVar(&e.show.ShowSecrets, "show-secrets", false, "Print values that look secret or come from an include")
}

func (e *env) formatFlag(f *gnuflag.FlagSet, formats ...view.Format) {
	value := &choice[view.Format]{&e.format, formats}
	f.Var(value, "format", "How to print the result: "+strings.Join(value.choices(), ", "))
}

func (e *env) check() error {
	prefix, _ := modelcmd.SplitModelName(e.model)
	switch {
	case e.parallel < 1:
		return errors.New("--parallel must be at least 1")
	case e.timeout < 0:
		return errors.New("--timeout cannot be negative")
	case prefix != "" && e.controller != "" && prefix != e.controller:
		return fmt.Errorf("-m names controller %s, and -c names %s", prefix, e.controller)
	}
	return nil
}

// connect logs in to the model, the first time that it is called.
func (e *env) connect(ctx context.Context) (*converge.Session, error) {
	if e.session != nil {
		return e.session, nil
	}
	if e.controller != "" {
		// This is what juju does for a plugin, but only for some spellings of the flag.
		if err := os.Setenv(osenv.JujuControllerEnvKey, e.controller); err != nil {
			return nil, err
		}
	}
	client, err := controller.Connect(ctx, e.juju, controller.Options{Model: e.model, Parallel: e.parallel, Interactive: isTerminal(e.Stdin)})
	if err != nil {
		return nil, &storeError{err}
	}
	e.session = &converge.Session{Client: client, Observer: e.report, Parallel: e.parallel}
	return e.session, nil
}

func (e *env) disconnect() {
	if e.session != nil {
		e.session.Client.Close()
	}
}

// confirm names the removals again, since the plan may have gone to a file.
func (e *env) confirm(ctx context.Context, removals []string) error {
	if !isTerminal(e.Stdin) {
		return fmt.Errorf("removal needs a yes, and there is no terminal to ask at; %w (--no-prompt says yes)", converge.ErrRefused)
	}
	if _, err := fmt.Fprintf(e.Stderr, "\nRemove %s? [y/N] ", view.Clean(diag.Join(removals))); err != nil {
		return err
	}
	answered := make(chan string, 1)
	go func() {
		// An answer that cannot be read is a no.
		line, _ := bufio.NewReader(e.Stdin).ReadString('\n')
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answered:
		if slices.Contains([]string{"y", "yes"}, answer) {
			return nil
		}
		return fmt.Errorf("not approved; %w", converge.ErrRefused)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
