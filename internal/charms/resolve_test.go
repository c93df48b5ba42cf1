package charms_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

var store = charmstest.Store{
	{Channel: "stable", Base: "ubuntu@22.04", Revision: 12},
	{Channel: "stable", Base: "ubuntu@24.04", Revision: 20},
	{Channel: "edge", Base: "ubuntu@22.04", Revision: 15},
	{Channel: "old/stable", Base: "ubuntu@22.04", Revision: 5},
	{Channel: "ancient/stable", Base: "ubuntu@18.04", Revision: 2},
}

// request is for the given applications, on the platforms that placement asks for.
func request(t *testing.T, applications string, snapshot *model.Snapshot, consent charms.Consent) charms.Request {
	t.Helper()
	source, err := bundle.Read("bundle.yaml", strings.NewReader("applications: {"+applications+"}"), ".")
	if err != nil {
		t.Fatal(err)
	}
	b, _, problems := load.Bundle(source, load.Options{})
	if problems.Errors() > 0 {
		t.Fatal(wording.Lines(problems))
	}
	mapping, _ := placement.MapMachines(placement.Request{Bundle: b, Model: snapshot})
	return charms.Request{Bundle: b, Model: snapshot, Platforms: mapping.Platforms(), Consent: consent}
}

// outcome resolves application a, and says what became of it.
func outcome(t *testing.T, from charms.Store, req charms.Request) (string, *charms.Choice) {
	t.Helper()
	set, problems, err := charms.Resolve(t.Context(), from, req)
	if err != nil {
		t.Fatal(err)
	}
	choice := set["a"]
	if choice == nil {
		return wording.Lines(problems), nil
	}
	text := fmt.Sprintf("%s %s %d on %s", choice.Name, choice.Channel, choice.Revision, choice.Base.Channel.Track)
	switch {
	case choice.Refresh:
		text = "refresh to " + text
	case choice.Unverified:
		text = "unverified " + text
	case choice.Passed != nil:
		text += fmt.Sprintf(", not %d", choice.Passed.Revision)
	}
	return strings.TrimSpace(text + "\n" + wording.Lines(problems)), choice
}

func TestCharmChangesOnlyWithConsent(t *testing.T) {
	var (
		none      = charms.Consent{}
		refresh   = charms.Consent{Refresh: true}
		change    = charms.Consent{ChangeChannel: true}
		force     = charms.Consent{Force: true}
		downgrade = charms.Consent{AllowDowngrade: true}
	)
	for _, test := range []struct {
		name, live, stated string
		consent            charms.Consent
		// want is the outcome, or for a refusal the part of it after "error".
		want string
	}{
		{"new, on Juju's default base", "", "charm: a", none, "a stable 20 on 24.04"},
		{"new, on a stated base", "", "charm: a, base: ubuntu@22.04", none, "a stable 12 on 22.04"},
		{"new, on the channel's only base", "", "charm: a, channel: edge", none, "a edge 15 on 22.04"},
		{"new, pinned", "", "charm: a, channel: edge, revision: 3", none, "a edge 3 on 22.04"},
		{"unsupported base", "", "charm: a, channel: edge, base: ubuntu@24.04", none, "error not built for ubuntu@24.04, only for ubuntu@22.04"},
		{"unsupported base, forced", "", "charm: a, channel: edge, base: ubuntu@24.04", force, "a edge 15 on 24.04"},
		{"a base that Juju has dropped", "", "charm: a, channel: ancient/stable", none, "a ancient/stable 2 on 18.04\nwarning: bundle.yaml:1: " +
			"Juju 3 does not support ubuntu@18.04, so machines that run it may never start (choose ubuntu@20.04 or later)"},
		{"unknown channel", "", "charm: a, channel: beta", none, "error charm not found"},
		{"at the head for its own base", "revision: 12", "charm: 'ch:a'", refresh, "a stable 12 on 22.04"},
		{"newer revision", "revision: 10", "charm: a", force, "a stable 10 on 22.04, not 12"},
		{"newer revision, refreshed", "revision: 10", "charm: a, channel: latest/stable", refresh, "refresh to a stable 12 on 22.04"},
		{"ahead of the channel", "revision: 14", "charm: a", refresh, "a stable 14 on 22.04, not 12"},
		{"no channel stated", "revision: 15, channel: edge", "charm: a", refresh, "a edge 15 on 22.04"},
		{"higher pin", "revision: 10", "charm: a, channel: stable, revision: 11", none, "refresh to a stable 11 on 22.04"},
		{"lower pin", "revision: 10", "charm: a, channel: stable, revision: 9", force, "error --allow-downgrade"},
		{"lower pin, allowed", "revision: 10", "charm: a, channel: stable, revision: 9", downgrade, "refresh to a stable 9 on 22.04"},
		{"another channel", "revision: 10", "charm: a, channel: edge", downgrade, "error --refresh to change the channel"},
		{"another channel, followed", "revision: 10", "charm: a, channel: edge", change, "refresh to a edge 15 on 22.04"},
		{"the same channel is not followed", "revision: 10", "charm: a, channel: stable", change, "a stable 10 on 22.04, not 12"},
		{"lower in a followed channel", "revision: 10", "charm: a, channel: old/stable", change, "error --allow-downgrade"},
		{"another channel, forced", "revision: 10", "charm: a, channel: edge", force, "refresh to a edge 15 on 22.04"},
		{"another channel, same revision", "revision: 15", "charm: a, channel: edge", refresh, "refresh to a edge 15 on 22.04"},
		{"lower in another channel", "revision: 10", "charm: a, channel: old/stable", refresh, "error --allow-downgrade"},
		{"lower in another channel, allowed", "revision: 10", "charm: a, channel: old/stable", downgrade, "refresh to a old/stable 5 on 22.04"},
		{"another charm", "charm: b", "charm: a", refresh, "error permits that"},
		{"another charm, forced", "charm: b", "charm: a", force, "refresh to a stable 12 on 22.04"},
		{"its channel has closed", "channel: beta", "charm: a", none, "a beta 10 on 22.04\nwarning: bundle.yaml:1: a: cannot look for a newer revision: charm not found"},
		{"its channel lacks its base", "channel: ancient/stable", "charm: a", none, "a ancient/stable 10 on 22.04\nwarning: bundle.yaml:1: " +
			"a: cannot look for a newer revision: charm a is not built for ubuntu@22.04, only for ubuntu@18.04"},
	} {
		description := ""
		if test.live != "" {
			description = "applications: {a: {" + test.live + "}}"
		}
		got, _ := outcome(t, store, request(t, "a: {"+test.stated+"}", modeltest.Parse(t, description), test.consent))
		if part, refused := strings.CutPrefix(test.want, "error "); got != test.want && (!refused || !strings.HasPrefix(got, "error") || !strings.Contains(got, part)) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestLocalCharmIsComparedByDigest(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	write("metadata.yaml", "{name: a, summary: s, description: d}")
	write("manifest.yaml", `bases: [{name: ubuntu, channel: "22.04", architectures: [amd64]}]`)
	write("dispatch", "one")
	snapshot := modeltest.Parse(t, "applications: {a: {local: true}}")
	check := func(when string, consent charms.Consent, want string) *charms.Choice {
		t.Helper()
		got, choice := outcome(t, store, request(t, fmt.Sprintf("a: {charm: %q}", dir), snapshot, consent))
		if !strings.HasPrefix(got, want) {
			t.Fatalf("%s: got %q, want %q", when, got, want)
		}
		return choice
	}
	check("with no digest", charms.Consent{}, "unverified a")
	snapshot.Record.Digests["local:a-10"] = check("with --refresh", charms.Consent{Refresh: true}, "refresh to a").Files.Digest
	write("revision", "7")
	check("unchanged", charms.Consent{Refresh: true}, "a ")
	write("dispatch", "two")
	check("changed", charms.Consent{}, "refresh to a")
}

// slow takes a second over each answer.
type slow struct{ charmstest.Store }

func (s slow) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	time.Sleep(time.Second)
	return s.Store.Resolve(ctx, q)
}

func (s slow) Installed(ctx context.Context, url string) (*charms.Metadata, error) {
	time.Sleep(time.Second)
	return s.Store.Installed(ctx, url)
}

func TestLiveCharmsAreReadInOneWave(t *testing.T) {
	req := request(t, "a: {charm: a}, b: {charm: b}", modeltest.Parse(t, "applications: {a: {}, b: {}}"), charms.Consent{})
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		if _, choice := outcome(t, slow{}, req); choice.Metadata == nil || time.Since(start) != time.Second {
			t.Errorf("got metadata %v after %s on the fake clock, want it after one answer's time", choice.Metadata, time.Since(start))
		}
	})
}

// flaky fails its first Resolve.
type flaky struct {
	charmstest.Store
	err   error
	calls atomic.Int32
}

func (f *flaky) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	if f.calls.Add(1) == 1 {
		return charms.Release{}, f.err
	}
	return f.Store.Resolve(ctx, q)
}

func TestOnlyPassingStoreFailuresAreRetried(t *testing.T) {
	req := request(t, "a: {charm: a, base: ubuntu@22.04}, b: {charm: a, base: ubuntu@22.04}", modeltest.Parse(t, ""), charms.Consent{})
	passing := &flaky{err: model.ErrTransient}
	if got, _ := outcome(t, passing, req); got != "a stable 10 on 22.04" || passing.calls.Load() != 2 {
		t.Errorf("got %q in %d calls; want one call for the shared charm, and one retry", got, passing.calls.Load())
	}
	if _, _, err := charms.Resolve(t.Context(), &flaky{err: model.ErrDisconnected}, req); !errors.Is(err, model.ErrDisconnected) {
		t.Errorf("a lost connection gave error %v", err)
	}
	if got, choice := outcome(t, charms.Offline{}, req); got != "a stable -1 on 22.04" || choice.Metadata != nil {
		t.Errorf("offline, got %q with metadata %v", got, choice.Metadata)
	}
}
