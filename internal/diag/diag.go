// Package diag describes problems in a user's input, so that all of them can
// be gathered and reported at once.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Pos is where a value was written. A flag is a File with no Line.
type Pos struct {
	File string
	Line int
}

// String returns "file:line", or as much of it as is known.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Severity says whether a problem stops the run.
type Severity string

// Only an Error stops the run.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Problem is one thing that the user should know.
type Problem struct {
	Severity Severity
	At       Pos
	Message  string
	// Hint says what to do about it, and may be empty.
	Hint string
	// Unchecked names what could not be compared with the model, if that is the problem.
	Unchecked Subject
}

// Subject is a part of a model that a run may be unable to check.
type Subject string

// The subjects.
const (
	Charms    Subject = "charms"
	Offers    Subject = "offers"
	Revisions Subject = "revisions"
	Secrets   Subject = "secrets"
	Storage   Subject = "storage"
)

// Hintf sets the problem's hint.
func (p *Problem) Hintf(format string, args ...any) {
	p.Hint = fmt.Sprintf(format, args...)
}

// String returns the problem on one line.
func (p *Problem) String() string {
	text := p.Message
	if p.At.File != "" {
		text = p.At.String() + ": " + text
	}
	if p.Hint != "" {
		text += " (" + p.Hint + ")"
	}
	return text
}

// List gathers problems. The zero value is ready to use.
type List []*Problem

// Errorf adds an error, and returns it so that a hint can follow.
func (l *List) Errorf(at Pos, format string, args ...any) *Problem {
	return l.Addf(Error, at, format, args...)
}

// Warnf adds a warning, and returns it so that a hint can follow.
func (l *List) Warnf(at Pos, format string, args ...any) *Problem {
	return l.Addf(Warning, at, format, args...)
}

// Notef adds a note, and returns it so that a hint can follow.
func (l *List) Notef(at Pos, format string, args ...any) *Problem {
	return l.Addf(Note, at, format, args...)
}

// Addf adds a problem of any severity.
func (l *List) Addf(severity Severity, at Pos, format string, args ...any) *Problem {
	p := &Problem{Severity: severity, At: at, Message: fmt.Sprintf(format, args...)}
	*l = append(*l, p)
	return p
}

// Errors counts the problems that stop the run.
func (l List) Errors() int {
	n := 0
	for _, p := range l {
		if p.Severity == Error {
			n++
		}
	}
	return n
}

// Err returns the problems that stop the run as one error, with a line for each.
// It returns nil if there are none.
func (l List) Err() error {
	var errs []error
	for _, p := range l.Sorted() {
		if p.Severity == Error {
			errs = append(errs, errors.New(p.String()))
		}
	}
	return errors.Join(errs...)
}

// Sorted returns the distinct problems in reading order. Errors come last, so
// that they are still on the screen when the command ends.
func (l List) Sorted() List {
	rank := map[Severity]int{Note: 0, Warning: 1, Error: 2}
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b *Problem) int {
		return cmp.Or(
			cmp.Compare(rank[a.Severity], rank[b.Severity]),
			cmp.Compare(a.At.File, b.At.File),
			cmp.Compare(a.At.Line, b.At.Line),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Hint, b.Hint),
		)
	})
	return slices.CompactFunc(sorted, func(a, b *Problem) bool { return *a == *b })
}

// String returns the problems in reading order, one on each line.
func (l List) String() string {
	var text strings.Builder
	for _, p := range l.Sorted() {
		fmt.Fprintf(&text, "%s: %s\n", p.Severity, p)
	}
	return text.String()
}
