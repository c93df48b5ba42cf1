package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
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

// suggest hints at the nearest known name, or else lists them all.
func (t text) suggest(unknown diag.Unknown) text {
	if name, ok := diag.Nearest(unknown.Name, unknown.Known); ok {
		return t.hintf("did you mean %q?", name)
	}
	if len(unknown.Known) > 0 {
		return t.hintf("choose from %s", english.Join(unknown.Known))
	}
	return t
}

// list names machines or other objects.
func list[T fmt.Stringer](things []T) string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = thing.String()
	}
	return english.Join(names)
}
