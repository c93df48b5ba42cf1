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
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

const hostile = "a\x1b[2J\u009b\u202e\r\"\\\xff"

func configuring(names ...string) *plan.Plan {
	p := &plan.Plan{Model: &model.Snapshot{Name: names[0]}, Layout: &placement.Layout{}}
	for i, name := range names {
		options := []plan.Setting{{Name: "motd", New: name}, {Name: "password", Old: "old-word", New: "new-word", Secret: true}}
		p.Changes = append(p.Changes, &plan.Change{ID: i + 1, Action: plan.Configure{App: plan.App{Application: name}, Options: options}})
	}
	return p
}

// everything returns all that a run prints, where text comes from outside.
func everything(text string, format Format, options Options) string {
	var out bytes.Buffer
	p := configuring(text)
	p.Problems.Warnf(diag.Pos{File: text}, "%s", text).Hintf("%s", text)
	p.Differences = []plan.Difference{{Kind: plan.Unstated, Subject: text, Setting: plan.Setting{Old: "old-word", Secret: true}}}
	report := func() *Report { return &Report{Out: New(&out, options), Log: New(&out, options), Format: format} }
	report().Preview(p, true)
	r := report()
	r.Planned(p, false)
	r.Waiting([]string{text})
	r.Note(text)
	r.Changed(apply.Event{Change: p.Changes[0], State: apply.Failed, Made: []string{text}, Err: errors.New(text + `: bad value "new-word"`)})
	r.Ended(Failed, errors.New(text))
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
		if out := everything("a", format, Options{ShowSecrets: true}); strings.Contains(out, mask) || !strings.Contains(out, "old-word") {
			t.Errorf("%s: secrets were asked for:\n%s", format, out)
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
	stripped := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, "")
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
		s.want(t, "0/3 done, 3 running (1s)\n  configure a-very-long-…\n  and 2 more\n")

		for _, c := range p.Changes {
			r.Changed(apply.Event{Change: c, State: apply.Done})
		}
		r.Waiting([]string{"b/0"})
		r.Note("A note.")
		s.want(t, "A note.\nWaiting (1s)\n  for b/0\n")

		r.Ended(Done, nil)
		time.Sleep(time.Second)
		s.want(t, "A note.\n\nMade 3 changes in 1s.\n")
	})
}
