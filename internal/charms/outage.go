package charms

import (
	"errors"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

const (
	// patience is how long Charmhub may fail every question before no more are put
	// to it. The controller sleeps for ten seconds after a 503, so this allows two tries.
	patience = 15 * time.Second
	// questionsAtOnce keeps the other questions back, where they can still be dropped.
	questionsAtOnce = 32
)

// Outage is the error of a question that is not worth asking again, as Charmhub is down.
type Outage struct {
	Cause string
	// Direct says that no controller stood between.
	Direct bool
}

func (o *Outage) Error() string { return o.Cause }

// unanswered reports whether the store failed, as opposed to saying no.
func unanswered(err error) bool {
	_, down := errors.AsType[*Outage](err)
	return down || errors.Is(err, model.ErrTransient)
}

func asOutage(err error) *Outage {
	if outage, ok := errors.AsType[*Outage](err); ok {
		return outage
	}
	return &Outage{Cause: err.Error()}
}

// breaker bounds the time that is spent on a Charmhub that is down, however many
// charms there are to ask about.
type breaker struct {
	turns chan struct{}

	mu sync.Mutex
	// failure is the last error, if there has been no answer after it.
	failure      error
	failingSince time.Time
}

func newBreaker() *breaker {
	return &breaker{turns: make(chan struct{}, questionsAtOnce)}
}

// through returns ask, behind the breaker.
func through[V any](b *breaker, ask func() (V, error)) func() (V, error) {
	return func() (answer V, err error) {
		b.turns <- struct{}{}
		defer func() { <-b.turns }()
		if err := b.tripped(); err != nil {
			return answer, err
		}
		asked := time.Now()
		answer, err = ask()
		b.note(asked, err)
		return answer, err
	}
}

func (b *breaker) tripped() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failure == nil || time.Since(b.failingSince) < patience {
		return nil
	}
	return asOutage(b.failure)
}

func (b *breaker) note(asked time.Time, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case !unanswered(err):
		b.failure = nil
	case b.failure == nil:
		b.failure, b.failingSince = err, asked
	default:
		b.failure = err
	}
}

// reportOutage makes one problem of all the questions that Charmhub did not answer.
// It is an error only if an application cannot do without its answer.
func (r *resolver) reportOutage() diag.List {
	var stopped, unchecked []string
	var outage *Outage
	for name, c := range natural.All(r.choosers) {
		switch {
		case c.outage == nil:
			continue
		case c.choice == nil:
			stopped = append(stopped, name)
		default:
			unchecked = append(unchecked, name)
		}
		outage = asOutage(c.outage)
	}
	var problems diag.List
	switch {
	case len(stopped) > 0:
		problems.Error(diag.Pos{}, diag.CharmhubUnanswered{Applications: stopped, Cause: outage.Cause, Direct: outage.Direct})
	case len(unchecked) > 0:
		reason := diag.CharmhubUnanswered{Applications: unchecked, HaveCharms: true, Cause: outage.Cause}
		problems.Warn(diag.Pos{}, reason).Unchecked = diag.Revisions
	}
	return problems
}
