package cli

import (
	"strings"
	"testing"

	"github.com/juju/gnuflag"
)

func TestHelpListsEveryFlagAndFitsATerminal(t *testing.T) {
	for _, a := range actions() {
		name := a.info().Name
		help := helpOf(t, name)
		f := gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
		(&command{action: a}).SetFlags(f)
		f.VisitAll(func(declared *gnuflag.Flag) {
			spelling := " --" + declared.Name
			if len(declared.Name) == 1 {
				spelling = "  -" + declared.Name + ", "
			}
			if !strings.Contains(describeFlags(listFlags(a)), spelling) || !strings.Contains(help, spelling) {
				t.Errorf("the help of %s lacks %s", name, spelling)
			}
		})
		for line := range strings.SplitSeq(help+"\n"+helpOf(t), "\n") {
			if len(line) > 80 {
				t.Errorf("the help of %s has a long line: %s", name, line)
			}
		}
	}
}
