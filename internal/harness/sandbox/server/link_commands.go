package server

import (
	"context"
	"errors"
	"time"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func linkCommands() []command {
	return []command{
		{"calls", 0, 0, listCalls},
		{"link", 0, 0, tuneLink},
	}
}

func listCalls(flags *gnuflag.FlagSet) action {
	writes := flags.Bool("writes", false, "")
	models := flags.Bool("models", false, "")
	peak := flags.Bool("peak", false, "")
	reset := flags.Bool("reset", false, "")
	return func(_ context.Context, c *call) error {
		record := c.session.link.Record(*reset)
		if *peak {
			c.println(record.Peak)
			return nil
		}
		for i, made := range record.Calls {
			line := string(made)
			if *models {
				line = record.Targets[i] + " " + line
			}
			if !*writes || made.Writes() {
				c.println(line)
			}
		}
		return nil
	}
}

// linkChanges is what the link command was asked for.
type linkChanges struct {
	reset, silent, refuse, await, release, drain bool

	delay, slow, timeout                 time.Duration
	facades                              map[string]int
	constraints                          map[string]string
	version, controller                  string
	lose, garble, cut, fail, hold, stall []link.Trigger
	ignore, drop, pad, rewrite           []link.Trigger
	field, from                          string
	to                                   *string
	mebibytes                            uint64
	failure                              link.Failure
	starting                             int
	times, statusRaces                   int
}

func tuneLink(flags *gnuflag.FlagSet) action {
	changes := &linkChanges{facades: map[string]int{}, constraints: map[string]string{}}
	flags.BoolVar(&changes.reset, "reset", false, "")
	flags.StringVar(&changes.controller, "controller", "", "")
	flags.BoolVar(&changes.silent, "silent", false, "")
	flags.BoolVar(&changes.refuse, "refuse", false, "")
	flags.IntVar(&changes.starting, "starting", 0, "")
	flags.BoolVar(&changes.await, "await", false, "")
	flags.BoolVar(&changes.release, "release", false, "")
	flags.BoolVar(&changes.drain, "drain", false, "")
	flags.DurationVar(&changes.slow, "slow", 0, "")
	flags.DurationVar(&changes.delay, "delay", 0, "")
	flags.DurationVar(&changes.timeout, "timeout", time.Minute, "")
	flags.Var(keyed(changes.facades, natural), "hide-facade", "")
	flags.Var(keyed(changes.constraints, verbatim), "add-constraint", "")
	flags.StringVar(&changes.version, "juju-version", "", "")
	flags.Var(repeated(&changes.lose, link.ParseTrigger), "lose-reply", "")
	flags.Var(repeated(&changes.garble, link.ParseTrigger), "garble", "")
	flags.Var(repeated(&changes.fail, link.ParseTrigger), "fail", "")
	flags.Var(repeated(&changes.hold, link.ParseTrigger), "hold", "")
	flags.Var(repeated(&changes.cut, link.ParseTrigger), "cut", "")
	flags.Var(repeated(&changes.stall, link.ParseTrigger), "stall", "")
	flags.Var(repeated(&changes.ignore, link.ParseWriteTrigger), "ignore", "")
	flags.Var(repeated(&changes.drop, link.ParseTrigger), "drop", "")
	flags.StringVar(&changes.field, "field", "", "")
	flags.Var(repeated(&changes.rewrite, link.ParseTrigger), "rewrite", "")
	flags.StringVar(&changes.from, "from", "", "")
	flags.Var(optional(&changes.to, verbatim), "to", "")
	flags.Var(repeated(&changes.pad, link.ParseTrigger), "pad", "")
	flags.Var(parsed(&changes.mebibytes, value.ParseSize), "size", "")
	flags.StringVar(&changes.failure.Message, "message", "injected failure", "")
	flags.StringVar(&changes.failure.Code, "code", "", "")
	flags.Var(parsed(&changes.statusRaces, natural), "race-status", "")
	flags.IntVar(&changes.times, "times", 1, "")
	return changes.apply
}

func (lc *linkChanges) check() error {
	switch {
	case lc.controller != "" && !lc.silent && !lc.refuse && !lc.reset:
		return errors.New("cannot change link: --controller needs --silent, --refuse or --reset")
	case (len(lc.drop) > 0) != (lc.field != ""):
		return errors.New("cannot change link: --drop and --field need each other")
	case (len(lc.pad) > 0) != (lc.mebibytes > 0):
		return errors.New("cannot change link: --pad and --size need each other")
	case (len(lc.rewrite) > 0) != (lc.from != "") || (len(lc.rewrite) > 0) != (lc.to != nil):
		return errors.New("cannot change link: --rewrite, --from and --to need each other")
	}
	return nil
}

func (lc *linkChanges) apply(ctx context.Context, c *call) error {
	if err := lc.check(); err != nil {
		return err
	}
	struck := c.session.allControllers()
	if lc.controller != "" {
		only, err := c.session.controllerNamed(lc.controller)
		if err != nil {
			return err
		}
		struck = []*linkedController{only}
	}
	l := c.session.link
	if lc.reset {
		l.Reset()
	}
	if c.given("delay") {
		l.SetDelay(lc.delay)
	}
	if c.given("slow") {
		l.SetItemTime(lc.slow)
	}
	if lc.starting > 0 {
		l.StartUp(lc.starting)
	}
	for _, target := range struck {
		if lc.silent {
			target.link.Silence()
		}
		if lc.refuse {
			target.link.Refuse()
		}
	}
	lc.arm(l)
	ctx, cancel := context.WithTimeout(ctx, lc.timeout)
	defer cancel()
	if lc.await {
		if err := l.Await(ctx); err != nil {
			return err
		}
	}
	if lc.release {
		l.Release()
	}
	if lc.drain {
		return l.Drain(ctx)
	}
	return nil
}

func (lc *linkChanges) arm(l *link.Link) {
	if lc.statusRaces > 0 {
		l.RaceStatus(lc.statusRaces)
	}
	if lc.version != "" {
		l.ClaimVersion(lc.version)
	}
	for name, version := range lc.facades {
		l.OfferFacade(name, version)
	}
	for name, text := range lc.constraints {
		l.AddConstraint(name, text)
	}
	for _, trigger := range lc.lose {
		l.LoseReply(trigger)
	}
	for _, trigger := range lc.garble {
		l.Garble(trigger)
	}
	for _, trigger := range lc.fail {
		l.Fail(trigger, lc.times, lc.failure)
	}
	for _, trigger := range lc.ignore {
		l.Ignore(trigger, lc.times)
	}
	for _, trigger := range lc.drop {
		l.Drop(trigger, lc.times, lc.field)
	}
	for _, trigger := range lc.rewrite {
		l.Rewrite(trigger, lc.times, lc.from, *lc.to)
	}
	for _, trigger := range lc.pad {
		l.Pad(trigger, int64(lc.mebibytes)<<20)
	}
	for _, trigger := range lc.hold {
		l.Hold(trigger)
	}
	for _, trigger := range lc.cut {
		l.Cut(trigger)
	}
	for _, trigger := range lc.stall {
		l.Stall(trigger)
	}
}
