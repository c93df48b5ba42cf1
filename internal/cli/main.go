// Package cli is the command line: flags, wiring, prompts and exit codes. Each
// command has a file of its own.
package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/juju/cmd/v3"
	"github.com/juju/juju/cmd/modelcmd"
	"github.com/juju/juju/juju/osenv"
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

// Main runs the command line, and returns the exit code.
func Main(args []string) int {
	ctx, err := cmd.DefaultContext()
	if err != nil {
		view.New(os.Stderr, view.Options{}).Error(err)
		return exitFailed
	}
	return cmd.Main(newSuperCommand(), ctx, args)
}

func newSuperCommand() *cmd.SuperCommand {
	log := &cmd.Log{DefaultConfig: os.Getenv(osenv.JujuLoggingConfigEnvKey), NewWriter: newLogWriter}
	super := cmd.NewSuperCommand(cmd.SuperCommandParams{
		Name:        "bundler",
		UsagePrefix: "juju",
		Purpose:     "Deploy bundles onto the machines that you mean.",
		Doc:         overview,
		Examples: `
    juju bundler deploy ./bundle.yaml --map-machines 0=4,1=node-7
    juju bundler help deploy
`,
		Log:     log,
		Version: version(),
	})
	for _, action := range actions() {
		super.Register(modelcmd.Wrap(&command{action: action, log: log}, modelcmd.WrapSkipModelFlags, modelcmd.WrapSkipModelInit))
	}
	return super
}

func actions() []action {
	return []action{&deploy{}, &diff{}, &wait{}, &remove{}, &render{}, &address{}, &completion{}}
}

// newLogWriter drops the trace level, at which Juju logs passwords and options.
func newLogWriter(w io.Writer) loggo.Writer {
	return loggo.NewMinimumLevelWriter(loggo.NewSimpleWriter(w, func(e loggo.Entry) string {
		return view.Clean(fmt.Sprintf("%s %-5s %s %s", e.Timestamp.Format("15:04:05.000"), e.Level, e.Module, e.Message))
	}), loggo.DEBUG)
}
