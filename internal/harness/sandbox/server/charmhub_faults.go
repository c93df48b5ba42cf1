package server

import (
	"context"
	"errors"
	"strconv"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
)

func tuneCharmhub(flags *gnuflag.FlagSet) action {
	var wanted charmhub.Faults
	var outage charmhub.Outage
	flags.BoolVar(&wanted.Off, "off", false, "")
	on := flags.Bool("on", false, "")
	flags.BoolVar(&wanted.Bastion, "bastion", false, "")
	flags.BoolVar(&wanted.ControllerOnly, "controller-only", false, "")
	flags.DurationVar(&wanted.Delay, "delay", 0, "")
	flags.Var(parsed(&wanted.Rate, byteCount), "rate", "")
	flags.Var(parsed(&wanted.Requests.Count, natural), "fail", "")
	flags.Var(parsed(&wanted.Downloads.Count, natural), "fail-downloads", "")
	flags.Var(parsed(&outage.Status, outageStatus), "status", "")
	flags.Var(optional(&outage.RetryAfter, natural), "retry-after", "")
	retryNow := flags.Bool("retry-now", false, "")
	flags.Var(parsed(&wanted.Cut, natural), "cut", "")
	flags.Var(parsed(&wanted.Stall, natural), "stall", "")
	flags.Var(parsed(&wanted.Corrupt, natural), "corrupt", "")
	report := declareReports(flags)
	return func(_ context.Context, c *call) error {
		switch {
		case wanted.Off && *on:
			return errors.New("--off and --on contradict each other")
		case outage != charmhub.Outage{} && !c.given("fail") && !c.given("fail-downloads"):
			return errors.New("--status and --retry-after need --fail or --fail-downloads")
		case *retryNow:
			outage.RetryAfter = new(0)
		}
		for _, o := range []*charmhub.Outage{&wanted.Requests, &wanted.Downloads} {
			o.Status, o.RetryAfter = outage.Status, outage.RetryAfter
		}
		c.session.catalogue.ChangeFaults(func(f *charmhub.Faults) { c.copyGivenFaults(f, wanted) })
		report(c)
		return nil
	}
}

func (c *call) copyGivenFaults(to *charmhub.Faults, from charmhub.Faults) {
	copyIf(c.given("off") || c.given("on"), &to.Off, from.Off)
	copyIf(c.given("bastion"), &to.Bastion, from.Bastion)
	copyIf(c.given("controller-only"), &to.ControllerOnly, from.ControllerOnly)
	copyIf(c.given("delay"), &to.Delay, from.Delay)
	copyIf(c.given("rate"), &to.Rate, from.Rate)
	copyIf(c.given("fail"), &to.Requests, from.Requests)
	copyIf(c.given("fail-downloads"), &to.Downloads, from.Downloads)
	copyIf(c.given("cut"), &to.Cut, from.Cut)
	copyIf(c.given("stall"), &to.Stall, from.Stall)
	copyIf(c.given("corrupt"), &to.Corrupt, from.Corrupt)
}

func copyIf[T any](condition bool, to *T, from T) {
	if condition {
		*to = from
	}
}

// declareReports declares the flags that print something of the catalogue.
func declareReports(flags *gnuflag.FlagSet) func(*call) {
	url := flags.Bool("url", false, "")
	requests := flags.Bool("requests", false, "")
	downloads := flags.Bool("downloads", false, "")
	return func(c *call) {
		if *url {
			c.println(c.session.catalogue.URL())
		}
		if *requests {
			c.println(c.session.catalogue.Requests())
		}
		if *downloads {
			c.println(c.session.catalogue.Downloads())
		}
	}
}

func outageStatus(text string) (int, error) {
	if _, err := oneOf("503", "429")(text); err != nil {
		return 0, err
	}
	return strconv.Atoi(text)
}
