package diag

import (
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// TEMPORARY: this file goes once every problem has a typed reason.

type Untyped struct {
	IsReason
	Message, Hint string
}

func (p *Problem) Hintf(format string, args ...any) {
	p.Reason = Untyped{Message: p.Reason.(Untyped).Message, Hint: fmt.Sprintf(format, args...)}
}

func (p *Problem) Text() Untyped { u, _ := p.Reason.(Untyped); return u }

func (p *Problem) OneLine() string {
	text := p.Text().Message
	if p.At.File != "" {
		text = p.At.String() + ": " + text
	}
	if p.Text().Hint != "" {
		text += " (" + p.Text().Hint + ")"
	}
	return text
}

func (l List) Err() error {
	var errs []error
	for _, p := range l.Sorted() {
		if p.Severity == Error {
			errs = append(errs, errors.New(p.OneLine()))
		}
	}
	return errors.Join(errs...)
}

func (l *List) Errorf(at Pos, format string, args ...any) *Problem {
	return l.Addf(Error, at, format, args...)
}

func (l *List) Warnf(at Pos, format string, args ...any) *Problem {
	return l.Addf(Warning, at, format, args...)
}

func (l *List) Notef(at Pos, format string, args ...any) *Problem {
	return l.Addf(Note, at, format, args...)
}

func (l *List) Addf(severity Severity, at Pos, format string, args ...any) *Problem {
	return l.Add(severity, at, Untyped{Message: fmt.Sprintf(format, args...)})
}

func (p *Problem) Suggest(word string, known []string) {
	if name, ok := Nearest(word, known); ok {
		p.Hintf("did you mean %q?", name)
	} else if len(known) > 0 {
		p.Hintf("choose from %s", english.Join(natural.Sorted(known)))
	}
}
