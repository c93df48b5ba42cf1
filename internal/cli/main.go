// Package cli is the command line: flags, wiring, prompts and exit codes. Each
// command has a file of its own.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
	"github.com/juju/loggo"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

const overview = `
Bundler makes a Juju model match a bundle, on the machines that you choose. It
shows where each unit will go, checks what it can before the first change, and
removes nothing unless you ask. It keeps a record in the model's annotations of
the machines that it uses and of what it has deployed.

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
	return cmd.Main(explaining{newSuperCommand(), columnsOf(ctx.Stderr)}, ctx, args)
}

// explaining rewords usage errors, which Juju's library prints as they are.
type explaining struct {
	*cmd.SuperCommand
	columns int
}

func (x explaining) Init(args []string) error {
	err := x.SuperCommand.Init(args)
	if err == nil {
		return nil
	}
	const prefix = "ERROR "
	var lines []string
	for line := range strings.SplitSeq(view.CleanLines(prefix+withNearestFlag(err.Error(), args)), "\n") {
		lines = append(lines, view.Wrap(line, x.columns, len(prefix))...)
	}
	if text := strings.TrimPrefix(strings.Join(lines, "\n"), prefix); text != err.Error() {
		return errors.New(text)
	}
	// The library looks for some of its own errors.
	return err
}

// withNearestFlag adds a suggestion to gnuflag's error for an unknown flag, which has no type.
func withNearestFlag(message string, args []string) string {
	typed, unknown := strings.CutPrefix(message, "flag provided but not defined: --")
	if nearest, found := diag.Nearest(typed, flagsOfCommandIn(args)); unknown && found {
		return fmt.Sprintf("%s; did you mean --%s?", message, nearest)
	}
	return message
}

// flagsOfCommandIn returns the long flags of the first command that some arguments name.
func flagsOfCommandIn(args []string) []string {
	for _, arg := range args {
		for _, a := range actions() {
			if a.info().Name == arg {
				return natural.Keys(flagsOf(a))
			}
		}
	}
	return nil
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
		Purpose:     "Deploy bundles onto the machines that you choose.",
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
	return []action{&deploy{}, &diff{}, &wait{}, &remove{}, &exportCommand{}, &lock{}, &fetchCommand{}, &render{}, &address{}, &completion{}}
}

// newLogWriter defuses control sequences, which a controller's words could hold.
func newLogWriter(w io.Writer) loggo.Writer {
	return loggo.NewSimpleWriter(w, func(e loggo.Entry) string {
		return view.Clean(fmt.Sprintf("%s %-5s %s %s", e.Timestamp.Format("15:04:05.000"), e.Level, e.Module, e.Message))
	})
}
