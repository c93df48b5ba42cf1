package view

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// These tests hold the screens of a large deployment to what one terminal can show.

var terminal = Options{Columns: 80}

func numberedNames(format string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf(format, i)
	}
	return names
}

func TestTimeoutFitsATerminalAndStartsWithWhatIsBlocked(t *testing.T) {
	unmet := &ready.Unmet{Cause: errors.New("timed out"), Pending: ready.Each(ready.Missing, object.Named(object.KindUnit, numberedNames("nrpe/%d", 80)))}
	unmet.Pending = append(unmet.Pending, ready.Pending{Reason: ready.Workload, Object: object.Unit("vault/0"), Status: status.Blocked, Message: "sealed"})
	wantText(t, printed(terminal, func(p *Printer) { p.Error(unmet) }), `ERROR timed out, while waiting for:
  vault/0, which is blocked: sealed
  nrpe/0 to be added
  nrpe/1 to be added
  nrpe/2 to be added
  nrpe/3 to be added
  nrpe/4 to be added
  nrpe/5 to be added
  and 74 more, which juju status shows
To count those workloads as ready, add --accept-status vault:blocked
`)
	if log := printed(Options{}, func(p *Printer) { p.Error(unmet) }); strings.Count(log, "nrpe/") != 80 {
		t.Errorf("a log should name every unit:\n%s", log)
	}
}

func TestJSONErrorIsWholeOnATerminal(t *testing.T) {
	unmet := &ready.Unmet{Cause: errors.New("timed out"), Pending: ready.Each(ready.Missing, object.Named(object.KindUnit, numberedNames("nrpe/%d", 80)))}
	got := printed(terminal, func(out *Printer) {
		(&Report{Out: out, Log: New(io.Discard, terminal), Format: JSON}).Ended(TimedOut, unmet)
	})
	if strings.Count(got, "nrpe/") != 80 {
		t.Errorf("the outcome should name every unit: %s", got)
	}
}

func TestManyFailuresAreCountedOnATerminal(t *testing.T) {
	var failures ready.Failures
	for _, unit := range numberedNames("osd/%d", 67) {
		failures = append(failures, ready.Failure{Object: object.Unit(unit), Cause: ready.Hook})
	}
	lines := strings.Split(printed(terminal, func(p *Printer) { p.Error(failures) }), "\n")
	wantText(t, lines[0], "ERROR 67 things are in error:")
	wantText(t, strings.Join(lines[7:], "\n"), `  osd/6 is in error
  and 60 more, which juju status shows
  hint: juju debug-log shows why osd/0 failed; --retry 1 runs the hook again
`)
}

func TestBlockedApplicationSaysWhyAmongManyUnits(t *testing.T) {
	progress := ready.Progress{Applications: []ready.Tally{{Application: "vault", Total: 9}}}
	for _, unit := range numberedNames("vault/%d", 9) {
		progress.Pending = append(progress.Pending, ready.Pending{Reason: ready.Workload, Object: object.Unit(unit), Status: status.Blocked, Message: "sealed"})
	}
	wantText(t, strings.Join(describeProgress(progress), "; "), "units (0 of 9 are ready); vault (0 of 9); vault/0, which is blocked: sealed")
}

func TestHintOfManyProblemsIsPrintedOnce(t *testing.T) {
	var problems []wording.Problem
	for _, name := range numberedNames("app%d", 4) {
		problems = append(problems, wording.Problem{Severity: diag.Error, Message: name + " differs", Hint: "add --refresh"})
	}
	problems = append(problems, wording.Problem{Severity: diag.Error, Message: "other", Hint: "fix it"})
	wantText(t, printed(Options{}, func(p *Printer) { p.Problems(problems) }), `error: app0 differs
error: app1 differs
error: app2 differs
error: app3 differs
  hint: for these 4 errors, add --refresh
error: other
  hint: fix it
`)
}

func TestRemovalIsCountedAsThings(t *testing.T) {
	p := planOf(plan.Remove{What: object.KindApplication, Objects: object.Named(object.KindApplication, numberedNames("app%d", 4))})
	p.Losses.Units = numberedNames("app0/%d", 90)
	got := printed(Options{Summary: true}, func(out *Printer) {
		r := &Report{Out: out, Log: out, Format: Text, Quiet: true}
		r.Planned(p, false)
		r.Changed(apply.Event{Change: p.Changes[0], State: apply.Done})
		r.Ended(Done, nil)
	})
	wantText(t, got, `Model m

Changes
  - remove 4 applications: app0, app1, app2, app3

Juju will also destroy
  90 units

This removes 4 applications.

Juju has accepted the removal of 4 applications.
`)
}

func TestRevokedGrantIsNotLeftOutOfTheCount(t *testing.T) {
	p := planOf(plan.Remove{What: object.KindUnit, Objects: []object.Object{object.Unit("db/1")}}, plan.RevokeSecret{Application: "db"})
	wantText(t, printed(Options{}, func(out *Printer) { out.totals(p) }), "\n2 changes, removing 1 unit.\n")
}

func TestUpgradeShowsItsStageWhileItWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s screen
		r := &Report{Out: New(&s, Options{}), Log: New(&s, Options{}), Format: Text, Size: func() (int, int) { return 80, 24 }}
		p := planOf(plan.Refresh{Application: "a"}, plan.Await{}, plan.Refresh{Application: "b"})
		p.Stages, p.Changes[1].Stage = make([]plan.Stage, 2), 2
		r.Planned(p, true)
		r.Changed(apply.Event{Change: p.Changes[0], State: apply.Done})
		r.Changed(apply.Event{Change: p.Changes[1], State: apply.Started})
		r.Waiting(ready.Progress{Pending: ready.Each(ready.OldCharm, []object.Object{object.Unit("a/0")})})
		time.Sleep(time.Second)
		s.want(t, "[1s] Stage 2 of 2: 1/2 done\nWaiting for:\n  a/0 to take its new charm\n")
		r.Ended(Interrupted, nil)
	})
}
