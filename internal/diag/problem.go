package diag

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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

// Compare orders positions by file, and then by line.
func (p Pos) Compare(other Pos) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.Line, other.Line))
}

// Severity says whether a problem stops the run.
type Severity string

// Only an Error stops the run.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Compare orders severities from the mildest to Error.
func (s Severity) Compare(other Severity) int {
	order := []Severity{Note, Warning, Error}
	return cmp.Compare(slices.Index(order, s), slices.Index(order, other))
}

// Subject is a part of a model that a run may be unable to check.
type Subject string

// The subjects.
const (
	Charms    Subject = "charms"
	Cluster   Subject = "cluster"
	Devices   Subject = "devices"
	Hardware  Subject = "hardware"
	Offers    Subject = "offers"
	Revisions Subject = "revisions"
	Settings  Subject = "settings"
	Secrets   Subject = "secrets"
	Storage   Subject = "storage"
	Zones     Subject = "zones"
)

// Problem is one thing that the user should know.
type Problem struct {
	Severity Severity
	At       Pos
	Reason   Reason
	// Unchecked names what could not be compared with the model, if that is the problem.
	Unchecked Subject
}

// List gathers problems. The zero value is ready to use.
type List []*Problem

// Error adds a problem that stops the run.
func (l *List) Error(at Pos, reason Reason) *Problem {
	return l.Add(Error, at, reason)
}

// Warn adds a warning.
func (l *List) Warn(at Pos, reason Reason) *Problem {
	return l.Add(Warning, at, reason)
}

// Note adds a note.
func (l *List) Note(at Pos, reason Reason) *Problem {
	return l.Add(Note, at, reason)
}

// Add adds a problem of any severity, and returns it.
func (l *List) Add(severity Severity, at Pos, reason Reason) *Problem {
	p := &Problem{Severity: severity, At: at, Reason: reason}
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

// Unchecked returns, in order, the subjects that the problems say could not be checked.
func (l List) Unchecked() []Subject {
	var subjects []Subject
	for _, p := range l {
		if p.Unchecked != "" {
			subjects = append(subjects, p.Unchecked)
		}
	}
	slices.Sort(subjects)
	return slices.Compact(subjects)
}

// Sorted returns the distinct problems by severity and then by position. The
// result does not depend on the order in which they were found.
func (l List) Sorted() List {
	distinct := map[string]*Problem{}
	for _, p := range l {
		distinct[key(*p)] = p
	}
	var sorted List
	for _, fields := range slices.Sorted(maps.Keys(distinct)) {
		sorted = append(sorted, distinct[fields])
	}
	slices.SortStableFunc(sorted, func(a, b *Problem) int {
		return cmp.Or(a.Severity.Compare(b.Severity), a.At.Compare(b.At))
	})
	return sorted
}
