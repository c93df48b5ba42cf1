package jujucli

import (
	"cmp"
	"os"

	"github.com/juju/gnuflag"
)

// A scope declares the flags that choose what a command acts on, and returns how to
// make the client once they are parsed.
type scope func(*gnuflag.FlagSet) func(streams) (*client, error)

// onModel chooses as Juju does: the flag, then $JUJU_MODEL, then the current one.
func onModel(flags *gnuflag.FlagSet) func(streams) (*client, error) {
	model := aliasedFlag(flags, "m", "model")
	return func(s streams) (*client, error) { return newModelClient(s, cmp.Or(*model, os.Getenv("JUJU_MODEL"))) }
}

// onNamedModel takes the model from the first argument.
func onNamedModel(flags *gnuflag.FlagSet) func(streams) (*client, error) {
	return func(s streams) (*client, error) {
		if _, model := splitModel(flags.Arg(0)); model == "" {
			return nil, usagef("no model specified")
		}
		return newModelClient(s, flags.Arg(0))
	}
}

// onController needs no model, not even a current one.
func onController(flags *gnuflag.FlagSet) func(streams) (*client, error) {
	controller := aliasedFlag(flags, "c", "controller")
	return func(s streams) (*client, error) {
		implied, _ := splitModel(os.Getenv("JUJU_MODEL"))
		return newClient(s, cmp.Or(*controller, implied))
	}
}

func aliasedFlag(flags *gnuflag.FlagSet, short, long string) *string {
	text := flags.String(long, "", "")
	flags.StringVar(text, short, "", "")
	return text
}
