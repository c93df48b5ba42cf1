// Package cli is the command line: flags, wiring, prompts and exit codes. Each
// command has a file of its own.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
	"github.com/juju/loggo"

	"github.com/juju-bundler/juju-bundler/internal/view"
)

const overview = `
Bundler makes a Juju model match a bundle, on the machines that you mean. It
shows where everything will land, checks all that it can before it changes
anything, writes nothing when nothing differs, and removes nothing unasked.

It uses the controller, model and login that juju does. Run it as "juju bundler"
or as "juju-bundler".

Exit codes: 0 done; 1 failed; 2 wrong usage; 3 diff found differences; 4 timed
out; 130 interrupted.
`

// softMemoryLimit makes Go collect garbage sooner, where it would otherwise let the
// heap of a very large bundle double. A run that needs more still gets it.
const softMemoryLimit = 900 << 20

// Main runs the command line, and returns the exit code.
func Main(args []string) int {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	ctx, err := cmd.DefaultContext()
	if err != nil {
		view.New(os.Stderr, view.Options{}).Error(err)
		return exitFailed
	}
	if err := checkLeadingFlags(args); err != nil {
		view.New(ctx.Stderr, view.Options{}).Error(err)
		return exitUsage
	}
	return cmd.Main(defusing{newSuperCommand()}, ctx, args)
}

// defusing makes usage errors safe to print, as Juju's library prints them as they are.
type defusing struct{ *cmd.SuperCommand }

func (d defusing) Init(args []string) error {
	err := d.SuperCommand.Init(args)
	if err == nil || err.Error() == view.CleanLines(err.Error()) {
		// The library looks for some of its own errors.
		return err
	}
	return errors.New(view.CleanLines(err.Error()))
}

// checkLeadingFlags parses the flags before the command's name, whose errors
// Juju's library would print without asking the command.
func checkLeadingFlags(args []string) error {
	f := gnuflag.NewFlagSetWithFlagKnownAs("", gnuflag.ContinueOnError, "flag")
	f.SetOutput(io.Discard)
	newSuperCommand().SetFlags(f)
	return f.Parse(false, args)
}

func newSuperCommand() *cmd.SuperCommand {
	log := &cmd.Log{DefaultConfig: os.Getenv("JUJU_LOGGING_CONFIG"), NewWriter: newLogWriter}
	helping := false
	super := cmd.NewSuperCommand(cmd.SuperCommandParams{
		Name:        "bundler",
		UsagePrefix: "juju",
		Purpose:     "Deploy bundles onto the machines that you mean.",
		Doc:         overview,
		Examples: `
    juju bundler deploy ./bundle.yaml --map-machines 0=4,1=node-7
    juju bundler help deploy
`,
		Log:        log,
		Version:    version(),
		NotifyHelp: func([]string) { helping = true },
	})
	for _, action := range actions() {
		super.Register(&command{action: action, log: log, helping: &helping})
	}
	return super
}

func actions() []action {
	return []action{&deploy{}, &diff{}, &wait{}, &remove{}, &exportCommand{}, &lock{}, &render{}, &address{}, &completion{}}
}

// newLogWriter defuses control sequences, which a controller's words could hold.
func newLogWriter(w io.Writer) loggo.Writer {
	return loggo.NewSimpleWriter(w, func(e loggo.Entry) string {
		return view.Clean(fmt.Sprintf("%s %-5s %s %s", e.Timestamp.Format("15:04:05.000"), e.Level, e.Module, e.Message))
	})
}
