package view

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

const hostile = "a\x1b[2J\u009b\u202e\r\"\\\xff"

func configuring(names ...string) *plan.Plan {
	p := &plan.Plan{Model: plan.Model{Name: names[0]}}
	for i, name := range names {
		options := []plan.Setting{{Name: "motd", New: sensitive.Plain(name)}, {Name: "password", Old: sensitive.Secret("old-word"), New: sensitive.Secret("new-word")}}
		p.Changes = append(p.Changes, plan.Change{ID: plan.ChangeID(i + 1), Action: plan.Configure{Application: name, Options: options}})
	}
	return p
}

// everything returns all that a run prints, where text comes from outside.
func everything(text string, format Format, options Options) string {
	var out bytes.Buffer
	p := configuring(text)
	p.Problems.Warn(diag.Pos{File: text}, diag.HostAskedForTwice{Host: text})
	p.Differences = []plan.Difference{{Kind: plan.Unstated, Subject: object.Application(text), Old: sensitive.Secret("old-word")}, {Kind: plan.OutOfService, Subject: object.Saas(text), Message: text}}
	report := func() *Report { return &Report{Out: New(&out, options), Log: New(&out, options), Format: format} }
	report().Preview(p, true)
	r := report()
	r.Planned(p, false)
	r.Deviated(approval.Difference{Excess: approval.Of(p).Effects})
	r.Ask(p)(true)
	pending := []ready.Pending{{Reason: ready.Workload, Object: object.Unit(text), Message: text}}
	r.Waiting(ready.Progress{Pending: pending})
	r.Stalled(ready.Stall{Progress: ready.Progress{Pending: pending}})
	r.Note(text)
	r.Changed(apply.Event{Change: p.Changes[0], State: apply.Failed, Made: []string{text}, Err: errors.New(text)})
	r.Ended(Failed, &ready.Unmet{Cause: errors.New(text), Pending: pending})
	return out.String()
}

func TestOutsideTextIsHarmlessAndSecretsAreMasked(t *testing.T) {
	for _, format := range []Format{Text, JSON, DOT} {
		out := everything(hostile, format, Options{})
		if i := strings.IndexAny(out, "\x1b\u009b\u202e\r"); i >= 0 || !strings.Contains(out, "[2J") {
			t.Errorf("%s: control characters are not spelt out:\n%q", format, out)
		}
		if strings.Contains(out, "-word") {
			t.Errorf("%s: a secret is shown:\n%s", format, out)
		}
	}
	for _, format := range []Format{Text, JSON} {
		if out := everything("a", format, Options{ShowSecrets: true}); strings.Contains(out, sensitive.Mask) || !strings.Contains(out, "old-word") {
			t.Errorf("%s: secrets were asked for:\n%s", format, out)
		}
	}
}

func TestEveryKindOfChangeHasADescription(t *testing.T) {
	for _, action := range plan.Actions() {
		if describe(action) == string(action.Kind()) {
			t.Errorf("a change of kind %s has no description", action.Kind())
		}
	}
}

func TestLabelsCannotEndTheirQuotes(t *testing.T) {
	if got, want := dotLabel([]string{`a"]; evil [label="\`, "&lt;\n"}), `"a\"]; evil [label=\"\\\l&amp;lt;\\n\l"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestColourIsOptional(t *testing.T) {
	coloured := everything("a", Text, Options{Colour: true})
	stripped := regexp.MustCompile("\x1b\\[[\\d;]+m").ReplaceAllString(coloured, "")
	took := regexp.MustCompile(`in \S+\.`)
	if plain := everything("a", Text, Options{}); stripped == coloured || took.ReplaceAllString(stripped, "") != took.ReplaceAllString(plain, "") {
		t.Errorf("with colour:\n%q\nwithout:\n%q", coloured, plain)
	}
}

// screen is as much of a terminal as live progress needs.
type screen struct {
	mu    sync.Mutex
	lines []string
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var up int
	if _, err := fmt.Sscanf(strings.TrimPrefix(string(data), "\r"), "\x1b[%dA", &up); err == nil {
		s.lines = s.lines[:len(s.lines)-up]
		return len(data), nil
	}
	for line := range strings.Lines(strings.NewReplacer("\x1b[?7l", "", "\x1b[?7h", "").Replace(string(data))) {
		s.lines = append(s.lines, line)
	}
	return len(data), nil
}

func (s *screen) want(t *testing.T, want string) {
	t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if got := strings.Join(s.lines, ""); got != want {
		t.Errorf("the screen shows:\n%s\nwant:\n%s", got, want)
	}
}

func TestLiveProgressNamesEachBusyModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s screen
		r := &Report{Out: New(&s, Options{}), Log: New(&s, Options{}), Format: Text, Start: time.Now(), Size: func() (int, int) { return 40, 24 }}
		east, _, west := r.ForModel("east", Options{}), r.ForModel("idle", Options{}), r.ForModel("west", Options{})
		p := configuring("a")
		east.Planned(p, true)
		east.Changed(apply.Event{Change: p.Changes[0], State: apply.Started})
		west.Waiting(ready.Progress{Pending: ready.Each(ready.Leaving, []object.Object{object.Unit("b/0")})})
		time.Sleep(time.Second)
		s.want(t, "[1s] east: 0/1 done, 1 running\n  configure a\n[1s] west: Waiting for:\n  b/0 to be removed\n")

		east.Changed(apply.Event{Change: p.Changes[0], State: apply.Done})
		west.Note("A note.")
		r.Ended(Done, nil)
		time.Sleep(time.Second)
		s.want(t, "west: A note.\n\neast: Made 1 change.\n")
	})
}

func TestLiveProgressFitsAndLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s screen
		r := &Report{Out: New(&s, Options{}), Log: New(&s, Options{}), Format: Text, Start: time.Now(), Size: func() (int, int) { return 26, 4 }}
		p := configuring("a-very-long-name-indeed", "b", "c")
		r.Planned(p, true)
		for _, c := range p.Changes {
			r.Changed(apply.Event{Change: c, State: apply.Started})
		}
		time.Sleep(time.Second)
		s.want(t, "[1s] 0/3 done, 3 running\n  configure a-very-long-…\n  and 2 more lines\n")

		for _, c := range p.Changes {
			r.Changed(apply.Event{Change: c, State: apply.Done})
		}
		r.Waiting(ready.Progress{Pending: ready.Each(ready.Leaving, []object.Object{object.Unit("b/0")})})
		r.Note("A note.")
		s.want(t, "A note.\n[1s] Waiting for:\n  b/0 to be removed\n")

		r.Ended(Done, nil)
		time.Sleep(time.Second)
		s.want(t, "A note.\n\nMade 3 changes in 1s.\n")
	})
}
