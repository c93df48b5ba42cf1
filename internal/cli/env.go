package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/controller"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

// defaultParallel lets the charms of a large bundle be looked up in one wave, at two calls each.
// Writes, which cost a controller more, are held to far fewer by package apply.
const defaultParallel = 64

// env is what commands share: some flags, the streams, and the way to the model.
type env struct {
	*cmd.Context
	report *view.Report

	model, controller string
	noBrowser         bool
	timeout           time.Duration
	parallel          int
	format            view.Format
	show              view.Options

	// preview says that the command only prints a plan.
	preview bool
	// printsData says that its result is for another program, such as a pager.
	printsData bool
	// readsOffers says that it will list the model's offers.
	readsOffers bool

	// deployments is empty for a command that takes no more than one site file.
	deployments deployments
	// members holds the env of each site file, if there are several. Each has its
	// file in site, and in label the name of its model for messages.
	members []*env
	site    siteOrigin
	label   string

	openStore func() (controller.Store, error)
	client    *controller.Client
	session   *converge.Session
}

// start readies the command and its members to run, once it has its streams and its report.
func (e *env) start(ctx context.Context) {
	e.openStore = sync.OnceValues(func() (controller.Store, error) {
		return controller.OpenStore(func(name string) controller.Person { return e.personFor(ctx, name) })
	})
	for _, member := range e.members {
		member.Context, member.report, member.openStore = e.Context, e.report.ForModel(member.label, member.show), e.openStore
	}
}

func (e *env) modelFlags(f *gnuflag.FlagSet) {
	f.BoolVar(&e.noBrowser, "B", false, "Do not use web browser for authentication")
	f.BoolVar(&e.noBrowser, "no-browser-login", false, "")
	f.StringVar(&e.model, "m", "", "The model, as [CONTROLLER:]NAME")
	f.StringVar(&e.model, "model", "", "")
	f.StringVar(&e.controller, "c", "", "The controller")
	f.StringVar(&e.controller, "controller", "", "")
	e.timeoutFlag(f)
}

func (e *env) timeoutFlag(f *gnuflag.FlagSet) {
	f.Var((*duration)(&e.timeout), "timeout", "Stop after this long, such as 45m, and exit 4. By default there is no limit")
}

// planFlags declares the flags of the commands that print a plan.
func (e *env) planFlags(f *gnuflag.FlagSet) {
	e.modelFlags(f)
	e.formatFlag(f, view.Text, view.JSON, view.DOT)
	f.IntVar(&e.parallel, "parallel", defaultParallel, "The maximum number of calls to the controller at one time")
	f.BoolVar(&e.show.Summary, "summary", false, "Print a short plan: its hosts, the removals that it asks for, and counts of the rest")
	f.BoolVar(&e.show.ShowSecrets, "show-secrets", false, "Print values that look secret or come from an include")
}

func (e *env) formatFlag(f *gnuflag.FlagSet, formats ...view.Format) {
	value := &choice[view.Format]{&e.format, formats}
	f.Var(value, "format", "How to print the result: "+strings.Join(value.choices(), ", "))
}

func (e *env) check() error {
	prefix, _ := controller.SplitModelName(e.model)
	switch {
	case e.parallel < 1:
		return errors.New("--parallel must be at least 1")
	case e.show.Summary && (e.format != view.Text || e.show.Explain):
		return errors.New("--summary is for text output, and cannot be given with --explain")
	case e.timeout < 0:
		return errors.New("--timeout cannot be negative")
	case prefix != "" && e.controller != "" && prefix != e.controller:
		return fmt.Errorf("-m names controller %s, and -c names %s", prefix, e.controller)
	}
	return nil
}

// The steps that follow a login.
const (
	readingModel          = "Reading the model..."
	readingModelAndCharms = "Reading the model and looking up the charms..."
)

// connect logs in to the model, the first time that it is called. It then shows the step that comes next.
func (e *env) connect(ctx context.Context, next string) (*converge.Session, error) {
	if e.session == nil {
		e.report.Doing("Connecting to the controller...")
		if err := e.logIn(ctx); err != nil {
			return nil, err
		}
	}
	e.report.Doing(next)
	return e.session, nil
}

func (e *env) logIn(ctx context.Context) error {
	store, err := e.openStore()
	if err == nil {
		e.client, err = store.Connect(ctx, controller.Options{Model: e.model, Controller: e.controller, Parallel: e.parallel, Offers: e.readsOffers})
	}
	if err != nil {
		return &storeError{err}
	}
	e.session = &converge.Session{Model: e.client, Observer: e.report, Parallel: e.parallel}
	e.report.Connected(e.fullName())
	if e.label != "" {
		e.setLabel(e.fullName())
	}
	return nil
}

func (e *env) setLabel(label string) {
	e.label = label
	e.report.Relabel(label)
}

// fullName returns CONTROLLER:OWNER/NAME.
func (e *env) fullName() string { return e.client.Controller + ":" + e.client.Model }

// print writes a command's result as it is, in place of the step that was shown.
func (e *env) print(result []byte) error {
	e.report.Doing("")
	_, err := e.Stdout.Write(result)
	return err
}

func (e *env) disconnect() {
	if e.client != nil {
		e.client.Close()
	}
	for _, member := range e.members {
		member.disconnect()
	}
}
