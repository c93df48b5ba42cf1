package server

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/help"
)

var flagInText = regexp.MustCompile(`[ \[]--?[a-z][a-z0-9-]*`)

func TestHelpNamesExactlyEachCommandsFlags(t *testing.T) {
	for _, cmd := range commands() {
		text := help.Command(cmd.name)
		if text == "" {
			t.Errorf("%s has no help", cmd.name)
		}
		var described, declared []string
		for _, match := range flagInText.FindAllString(text, -1) {
			described = append(described, strings.TrimLeft(match, " [-"))
		}
		slices.Sort(described)
		described = slices.Compact(described)
		flags := gnuflag.NewFlagSet(cmd.name, gnuflag.ContinueOnError)
		cmd.declare(flags)
		flags.VisitAll(func(f *gnuflag.Flag) { declared = append(declared, f.Name) })
		if !slices.Equal(described, declared) {
			t.Errorf("the help of %s names %v, and its flags are %v", cmd.name, described, declared)
		}
	}
}
