package server

import (
	"context"
	"time"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/sandbox/link"
)

func linkCommands() []command {
	return []command{
		{"calls", "[--writes] [--peak] [--reset]", 0, 0, listCalls},
		{"link", "[--reset] [--delay D] [--silent] [--refuse] [--hide-facade NAME=VERSION]... [--lose-reply CALL]... [--fail CALL [--message M] [--code C] [--times N]] [--hold CALL] [--await [--timeout D]] [--release]", 0, 0, tuneLink},
	}
}

func listCalls(flags *gnuflag.FlagSet) action {
	writes := flags.Bool("writes", false, "")
	peak := flags.Bool("peak", false, "")
	reset := flags.Bool("reset", false, "")
	return func(_ context.Context, c *call) error {
		record := c.session.link.Record(*reset)
		if *peak {
			c.println(record.Peak)
			return nil
		}
		for _, made := range record.Calls {
			if !*writes || made.Writes() {
				c.println(made)
			}
		}
		return nil
	}
}

// linkChanges is what the link command was asked for.
type linkChanges struct {
	reset, silent, refuse, await, release bool

	delay, timeout   time.Duration
	facades          map[string]int
	lose, fail, hold []link.Trigger
	failure          link.Failure
	times            int
}

func tuneLink(flags *gnuflag.FlagSet) action {
	changes := &linkChanges{facades: map[string]int{}}
	flags.BoolVar(&changes.reset, "reset", false, "")
	flags.BoolVar(&changes.silent, "silent", false, "")
	flags.BoolVar(&changes.refuse, "refuse", false, "")
	flags.BoolVar(&changes.await, "await", false, "")
	flags.BoolVar(&changes.release, "release", false, "")
	flags.DurationVar(&changes.delay, "delay", 0, "")
	flags.DurationVar(&changes.timeout, "timeout", time.Minute, "")
	flags.Var(keyed(changes.facades, natural), "hide-facade", "")
	flags.Var(repeated(&changes.lose, link.ParseTrigger), "lose-reply", "")
	flags.Var(repeated(&changes.fail, link.ParseTrigger), "fail", "")
	flags.Var(repeated(&changes.hold, link.ParseTrigger), "hold", "")
	flags.StringVar(&changes.failure.Message, "message", "injected failure", "")
	flags.StringVar(&changes.failure.Code, "code", "", "")
	flags.IntVar(&changes.times, "times", 1, "")
	return changes.apply
}

func (lc *linkChanges) apply(ctx context.Context, c *call) error {
	l := c.session.link
	if lc.reset {
		l.Reset()
	}
	if c.given("delay") {
		l.SetDelay(lc.delay)
	}
	if lc.silent {
		l.Silence()
	}
	if lc.refuse {
		l.Refuse()
	}
	lc.arm(l)
	if lc.await {
		ctx, cancel := context.WithTimeout(ctx, lc.timeout)
		defer cancel()
		if err := l.Await(ctx); err != nil {
			return err
		}
	}
	if lc.release {
		l.Release()
	}
	return nil
}

func (lc *linkChanges) arm(l *link.Link) {
	for name, version := range lc.facades {
		l.OfferFacade(name, version)
	}
	for _, trigger := range lc.lose {
		l.LoseReply(trigger)
	}
	for _, trigger := range lc.fail {
		l.Fail(trigger, lc.times, lc.failure)
	}
	for _, trigger := range lc.hold {
		l.Hold(trigger)
	}
}
