package agents

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// ScriptedTag, among the tags of a charm's metadata, makes its hooks obey its options.
const ScriptedTag = "sandbox-scripted"

func scripted(ch *state.Charm) bool { return slices.Contains(ch.Meta.Tags, ScriptedTag) }

// A script is what a charm does in one hook or action. The zero value succeeds in silence.
type script struct {
	// facts is what it logs.
	facts string
	// asleep holds the hook until its host is woken, or until wakes if that is set.
	asleep bool
	wakes  time.Time
	fails  bool
	// workload is the status that it sets, if it sets one.
	workload state.StatusValue
}

func (r *round) readScript(u *uniter, h *hook) script {
	if !scripted(u.unit.Charm) {
		if h.kind == configChanged {
			r.trackOptions(u)
		}
		return script{}
	}
	s := script{facts: r.facts(u, h)}
	if seconds, chosen := u.chooses("sleep", h); chosen && !u.host.woken {
		s.asleep = true
		if n, _ := strconv.ParseFloat(seconds, 64); n > 0 {
			s.wakes = r.now.Add(time.Duration(n * float64(time.Second)))
		}
	}
	if times, chosen := u.chooses("fail", h); chosen {
		n, _ := strconv.Atoi(times) // What is no number fails no hook.
		s.fails = times == "" || u.failures[h.label()] < n
	}
	if status := state.StatusValue(u.option("status")); h.kind == configChanged && status != "" {
		s.workload = status
		// A charm may set no other status. Assumed.
		s.fails = s.fails || !slices.Contains([]state.StatusValue{state.Active, state.Blocked, state.Maintenance, state.Waiting}, status)
	}
	return s
}

func (r *round) facts(u *uniter, h *hook) string {
	facts := fmt.Sprintf("revision=%d title=%s", u.unit.Charm.URL.Revision, u.option("title"))
	if h.action != nil {
		return fmt.Sprintf("%s leader=%t params=%s", facts, u.unit.Application.Leader == u.unit, h.parameters)
	}
	if data := u.unit.Application.Resources["data"]; data != nil && (h.kind == install || h.kind == upgradeCharm) {
		facts += fmt.Sprintf(" resource=data-%d", data.Revision)
	}
	if uri := u.option("secret"); uri != "" {
		facts += " secret=" + r.secretWord(u, uri, h.kind == secretChanged)
	}
	return facts
}

func (r *round) secretWord(u *uniter, uri string, refresh bool) string {
	if t := r.track(u, uri, refresh); t != nil {
		if word, ok := t.value("word"); ok {
			return word
		}
	}
	return "unreadable"
}

// chooses reads an option of the form HOOK or HOOK:ARGUMENT.
func (u *uniter) chooses(option string, h *hook) (argument string, chosen bool) {
	name, argument, _ := strings.Cut(u.option(option), ":")
	return argument, name == h.name()
}

// option returns the value of an option that is text, or "".
func (u *uniter) option(name string) string {
	v, set := u.unit.Application.Options[name]
	if !set {
		v = u.unit.Charm.Config[name].Default
	}
	text, _ := v.(string)
	return text
}
