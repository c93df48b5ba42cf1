package converge_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// handMade is the secret that the model had before the bundle, and handMadeValue what it holds.
const handMade, handMadeValue = "theirs", "by-hand"

// secretsSketch is what a bundle says of secrets, or what a model holds of them.
type secretsSketch struct {
	// Values is by secret, and Users holds each application's secret, or "" for none.
	Values, Users map[string]string
}

func newSecretsSketch(r *rand.Rand) secretsSketch {
	sketch := secretsSketch{Values: map[string]string{handMade: handMadeValue}, Users: map[string]string{}}
	// A secret may have the name of an application.
	for _, name := range shuffled(r, []string{"a", "x", "y"})[:r.IntN(4)] {
		sketch.Values[name] = pick(r, "one", "two")
	}
	for _, name := range shuffled(r, []string{"a", "b", "c"})[:1+r.IntN(3)] {
		sketch.Users[name] = pick(r, append(natural.Keys(sketch.Values), "")...)
	}
	return sketch
}

// job writes the bundle. It may list the hand-made secret with its content, or without, or not at all.
func (sketch secretsSketch) job(t *testing.T, r *rand.Rand) converge.Job {
	text := "secrets:\n"
	for name, value := range natural.All(sketch.Values) {
		entry := fmt.Sprintf("  %s: {content: {key: %s}}\n", name, value)
		if name == handMade {
			entry = pick(r, entry, "  "+name+": {}\n", "")
		}
		text += entry
	}
	text += "applications:\n"
	for name, secret := range natural.All(sketch.Users) {
		value := "null"
		if secret != "" {
			value = "'secret:" + secret + "'"
		}
		text += fmt.Sprintf("  %s: {charm: %[1]s, num_units: 1, to: [new], options: {%s: %s}}\n", name, secretOption, value)
	}
	t.Log(text)
	job := jobFor(t, text, "--prune --release-machines", nil)
	job.Name = "ours"
	if r.IntN(2) == 0 {
		job.Order = each(shuffled(r, natural.Keys(sketch.Users)), func(name string) []string { return []string{name} })
	}
	return job
}

func secretContent(value string) model.SecretContent {
	return model.SecretContent{"key": sensitive.Secret(value)}
}

func (w *world) sketchSecrets() secretsSketch {
	sketch := secretsSketch{Values: map[string]string{}, Users: map[string]string{}}
	for _, s := range w.Secrets {
		values := []string{"one", "two", handMadeValue}
		sketch.Values[s.Name] = values[slices.IndexFunc(values, func(v string) bool { return secretContent(v).Checksum() == s.Checksum })]
	}
	for name, app := range w.Applications {
		sketch.Users[name] = app.Settings.Options[secretOption].Value
		if s := w.Secrets.At(sketch.Users[name]); s != nil && slices.Contains(s.Granted, name) {
			sketch.Users[name] = s.Name
		}
	}
	for _, s := range w.Secrets {
		for _, name := range filter.Keep(s.Granted, func(name string) bool { return sketch.Users[name] != s.Name }) {
			sketch.Users[name] += ", and a grant of " + s.Name
		}
	}
	return sketch
}

// TestSecretsFollowTheBundleThroughFaults takes a model through two bundles and a removal.
// The world checks, after every write, that each unit can read the secret that it is given.
func TestSecretsFollowTheBundleThroughFaults(t *testing.T) {
	forSeeds(t, *seeds/10, func(t *testing.T, r *rand.Rand) bool {
		s := &scenario{Rand: r, world: newWorld(t, "")}
		if _, err := s.createSecret(plan.CreateSecret{Name: handMade, Content: secretContent(handMadeValue)}); err != nil {
			t.Fatal(err)
		}
		bare := s.sketchSecrets()
		var job converge.Job
		for range 2 {
			sketch := newSecretsSketch(r)
			job = sketch.job(t, r)
			if s.plan(job).Problems.Errors() > 0 {
				// An order cannot hold back the content that a new application needs.
				job.Order = nil
			}
			s.strikeEachCall(job, sketch)
		}
		job.Remove = true
		s.strikeEachCall(job, bare)
		return true
	})
}

// TestRotationReachesNoStageEarly rotates a secret in an ordered upgrade of all its readers.
func TestRotationReachesNoStageEarly(t *testing.T) {
	forSeeds(t, *seeds/4, func(t *testing.T, r *rand.Rand) bool {
		s := &scenario{Rand: r, world: newWorld(t, "")}
		order := shuffled(r, []string{"a", "b", "c", "d"})
		sketch := secretsSketch{Values: map[string]string{"x": "one"}, Users: map[string]string{}}
		for _, name := range order {
			sketch.Users[name] = pick(r, "x", "")
		}
		s.apply(sketch.job(t, r), s.salt())
		s.withSlowHooks()
		sketch.Values["x"] = "two"
		job := sketch.job(t, r)
		job.Order = each(order, func(name string) []string { return []string{name} })
		for _, app := range job.Bundle.Applications {
			app.Revision = bundle.Stated(11, app.At)
		}
		s.onChange = func(action plan.Action) {
			update, rotates := action.(plan.UpdateSecret)
			// A call whose reply was lost may be made again.
			if !rotates || s.Secrets.Named("x").Checksum == update.Content.Checksum() {
				return
			}
			for _, name := range s.Secrets.Named("x").Granted {
				if s.Applications[name].Charm.Revision != 11 || s.readyUnits(name) == 0 {
					t.Errorf("%s gets the new content before it is ready on its new charm", name)
				}
			}
		}
		s.runUntilDone(job)
		if diff := cmp.Diff(sketch, s.sketchSecrets()); diff != "" {
			t.Error(diff)
		}
		return true
	})
}

// strikeEachCall wants the job to end as sketched, within its first plan, whichever of its
// calls is struck. The scenario goes on from one of those endings.
func (s *scenario) strikeEachCall(job converge.Job, want secretsSketch) {
	first := s.plan(job)
	var endings []*world
	for call := range s.fork().apply(job, 0).client.calls {
		w, struck := s.slowFork(), s.anyFault(1)
		struck.at = call + 1
		for _, process := range []*process{w.newProcess(s.salt(), struck), w.newProcess(s.salt())} {
			if err := process.run(job); err != nil && !errors.Is(err, errKilled) {
				s.t.Fatalf("%s%v", process.story(), err)
			}
			for _, later := range process.plans {
				if excess := approval.Of(first).Excess(later); len(excess) > 0 {
					s.t.Fatalf("%sgoes beyond the first plan with %v", process.story(), excess)
				}
			}
		}
		w.serving.Wait()
		if diff := cmp.Diff(want, w.sketchSecrets()); diff != "" {
			s.t.Fatalf("after the fault %+v (-want +got):\n%s", struck, diff)
		}
		w.requireSettled(job, first)
		endings = append(endings, w)
	}
	s.world = pick(s.Rand, endings...).fork()
}
