package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// text is what is wrong, and what to do about it.
type text struct{ message, hint string }

func messagef(format string, args ...any) text {
	return text{message: fmt.Sprintf(format, args...)}
}

func (t text) hintf(format string, args ...any) text {
	t.hint = fmt.Sprintf(format, args...)
	return t
}

// suggest hints at the nearest known name, or else lists the choices.
func (t text) suggest(alternatives diag.Alternatives) text {
	if len(alternatives.Choices.First) > 0 {
		return t.hintf("choose from %s", shortList(alternatives.Choices))
	}
	return t.didYouMean(alternatives.Nearest)
}

// didYouMean replaces the hint, if there is a nearest name.
func (t text) didYouMean(nearest string) text {
	if nearest == "" {
		return t
	}
	return t.hintf("did you mean %q?", nearest)
}

func shortList(names diag.ShortList) string {
	return english.JoinFirst(names.First, names.More)
}

// listMachines returns "machine 4 (node-4)" or "machines 4 (node-4), 7 (node-7)".
func listMachines(machines []object.MachineRef) string {
	return english.Named("machine", namesOf(machines))
}

// list names machines or other objects.
func list[T fmt.Stringer](things []T) string {
	return english.Join(namesOf(things))
}

func namesOf[T fmt.Stringer](things []T) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = thing.String()
	}
	return names
}
