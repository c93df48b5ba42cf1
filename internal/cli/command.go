package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
	"golang.org/x/term"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

// The exit codes are a public interface.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitDiffers     = 3
	exitTimeout     = 4
	exitInterrupted = 130
)

var (
	errInterrupted = errors.New("interrupted")
	// errDiffers is an answer rather than a failure, and is not printed.
	errDiffers = errors.New("the model differs from the bundle")
)

// action is what differs from one command to the next.
type action interface {
	info() cmd.Info
	// flags declares the command's flags. Those that commands share are in e.
	flags(f *gnuflag.FlagSet, e *env)
	// init takes the arguments. An error from it is wrong usage.
	init(args []string, e *env) error
	run(ctx context.Context, e *env) error
}

// command makes a Juju command of an action.
type command struct {
	cmd.CommandBase
	action action
	log    *cmd.Log
	env    env
	site   siteFlag
	// helping is set once the command is to be described, and not run.
	helping *bool
}

func (c *command) describing() bool {
	return c.helping != nil && *c.helping
}

func (c *command) Info() *cmd.Info {
	info := c.action.info()
	if c.describing() {
		info.Args = strings.TrimSpace("[flags] " + info.Args)
		info.Doc += describeFlags(listFlags(c.action))
	}
	return &info
}

func (c *command) SetFlags(f *gnuflag.FlagSet) {
	if c.describing() {
		// Juju's library would list them by name. Info lists them by purpose.
		return
	}
	c.env = env{format: view.Text, parallel: defaultParallel}
	c.action.flags(f, &c.env)
	c.site.flags(f, c.action)
}

func (c *command) Init(args []string) error {
	if len(c.site.paths) > 1 {
		return c.initSeveral(args)
	}
	args, err := c.site.apply(c.action.info(), args)
	if err != nil {
		return err
	}
	return c.initAction(args)
}

func (c *command) initAction(args []string) error {
	return errors.Join(c.env.check(), c.action.init(args, &c.env))
}

func (c *command) Run(cmdCtx *cmd.Context) error {
	e := &c.env
	e.Context, e.report = cmdCtx, c.newReport(cmdCtx)
	ctx, stop := e.interruptible()
	defer stop()
	if e.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, e.timeout, fmt.Errorf("%w after %s", converge.ErrTimeout, e.timeout))
		defer cancel()
	}
	e.start(ctx)
	err := c.action.run(ctx, e)
	e.disconnect()
	if cause := context.Cause(ctx); err != nil && cause != nil && !errors.Is(err, cause) {
		err = endedBy(cause, err)
	}
	outcome, code := judge(err)
	if code == exitDiffers {
		err = nil
	}
	e.report.Ended(outcome, explainConfinement(err))
	if err := e.report.Out.Err(); err != nil {
		e.report.Log.Error(fmt.Errorf("cannot print the result: %w", err))
		code = exitFailed
	}
	if code != 0 {
		// Any other error would make Juju's library add "{}" to JSON output.
		return cmd.NewRcPassthroughError(code)
	}
	return nil
}

// endedBy returns the error of a run that a signal or its deadline has ended. Whatever
// was under way failed only for that reason, but what the model lacks is a finding.
func endedBy(cause, err error) error {
	if shortfall, found := errors.AsType[*approval.Shortfall](err); found {
		return fmt.Errorf("%w; %w", cause, shortfall)
	}
	return cause
}

func judge(err error) (view.Outcome, int) {
	switch {
	case err == nil:
		return view.Done, 0
	case errors.Is(err, errDiffers):
		return view.Done, exitDiffers
	case errors.Is(err, errInterrupted):
		return view.Interrupted, exitInterrupted
	case errors.Is(err, converge.ErrTimeout):
		return view.TimedOut, exitTimeout
	case errors.Is(err, converge.ErrRefused):
		return view.Refused, exitFailed
	}
	return view.Failed, exitFailed
}

func (c *command) newReport(ctx *cmd.Context) *view.Report {
	printer := func(w io.Writer) *view.Printer {
		options := c.env.show
		options.Colour = capable(w) && os.Getenv("NO_COLOR") == ""
		options.Columns = columnsOf(w)
		return view.New(w, options)
	}
	report := &view.Report{
		Out: printer(ctx.Stdout), Log: printer(ctx.Stderr), Format: c.env.format, Start: time.Now(),
		Quiet: c.log.Quiet, Verbose: c.log.Verbose, Single: c.env.preview,
		HideSteps: c.env.printsData && isPipe(ctx.Stdout),
	}
	// Log lines would tear the live progress.
	if file, ok := ctx.Stderr.(*os.File); ok && capable(file) && !c.log.ShowLog && !c.log.Verbose {
		report.Size = func() (int, int) {
			columns, rows, err := term.GetSize(int(file.Fd()))
			if err != nil || columns == 0 {
				return 80, 24
			}
			return columns, rows
		}
	}
	return report
}

// columnsOf returns the width of the terminal behind a stream, or zero.
func columnsOf(stream io.Writer) int {
	file, ok := stream.(*os.File)
	if !ok {
		return 0
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return columns
}

func isPipe(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// capable reports whether a stream is a terminal that obeys control sequences.
func capable(stream any) bool {
	return isTerminal(stream) && os.Getenv("TERM") != "dumb"
}

// interruptible returns a context that the first signal cancels. The second
// ends the process.
func (e *env) interruptible() (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// A reader that has gone, such as head, must not cut a deploy short.
	signal.Ignore(syscall.SIGPIPE)
	go func() {
		if _, ok := <-signals; !ok {
			return
		}
		cancel(errInterrupted)
		go e.report.Note("Stopping after the current calls. Interrupt again to exit now.")
		if _, ok := <-signals; ok {
			os.Exit(exitInterrupted)
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel(nil)
	}
}
