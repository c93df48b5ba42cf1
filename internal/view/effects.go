package view

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Deviated says how the plan that was just announced differs from the approved one.
func (r *Report) Deviated(difference approval.Difference) {
	r.update(func() {
		r.list("Not in the earlier plan", r.Out.describeEffects(difference.Excess))
		r.list("In the earlier plan, but done already or not needed", r.Out.describeEffects(difference.Missing))
		r.list("In the earlier plan, but this run would not do it", r.Out.describeUndone(difference.Undone))
	})
}

// describeUndone also says which revision the model has in place of an effect's.
func (o Options) describeUndone(effects []approval.Effect) []string {
	distinct, times := countEffects(effects)
	return each(distinct, func(e approval.Effect) string {
		text := o.describeEffect(e, times[e])
		switch e.Aspect {
		case plan.AspectCharm:
			text += fmt.Sprintf(": it has revision %d", e.WasCharm.Revision)
		case plan.AspectResource:
			text += ": it has revision " + e.Was.String()
		}
		return text
	})
}

func (r *Report) list(title string, phrases []string) {
	if len(phrases) == 0 {
		return
	}
	to := r.Out
	if r.streams() {
		r.Out.encode(jsonNote{header("note"), title + ": " + strings.Join(phrases, "; ") + ".", jsonModel{r.model}})
		return
	}
	if r.Format != Text {
		to = r.Log
	}
	to.heading(title)
	for _, phrase := range phrases {
		to.linef(yellow, "  %s", phrase)
	}
}

// describeEffects words what a plan does beyond another, and counts repeats.
func (o Options) describeEffects(effects []approval.Effect) []string {
	distinct, times := countEffects(effects)
	return each(distinct, func(e approval.Effect) string { return o.describeEffect(e, times[e]) })
}

func countEffects(effects []approval.Effect) (distinct []approval.Effect, times map[approval.Effect]int) {
	times = map[approval.Effect]int{}
	for _, e := range effects {
		times[e]++
		if times[e] == 1 {
			distinct = append(distinct, e)
		}
	}
	return distinct, times
}

func (o Options) describeEffect(e approval.Effect, times int) string {
	switch e.Verb {
	case approval.AddUnit:
		return fmt.Sprintf("add %s of %s %s", english.Count(times, "unit"), e.Object.Name, describePlace(e.Place))
	case approval.AddMachine:
		return describeNewMachine(e, times)
	case approval.ScaleDown:
		return fmt.Sprintf("remove %d more of the units of %s", times, e.Object.Name)
	case approval.Set:
		if e.Aspect == plan.AspectResource && (e.Sealed != "" || e.Value.IsSecret()) {
			return fmt.Sprintf("upload %s of %s", label(e.Aspect, e.Name), e.Object)
		}
		value := o.valueOf(e)
		if e.Aspect == plan.AspectCharm {
			value = describeExactCharm(e.Charm)
		}
		if e.Aspect == "" {
			return fmt.Sprintf("set %s to %s", e.Object, value)
		}
		return fmt.Sprintf("set %s of %s to %s", label(e.Aspect, e.Name), e.Object, value)
	case approval.Reset:
		return fmt.Sprintf("reset %s of %s", label(e.Aspect, e.Name), e.Object)
	case approval.Revoke:
		return fmt.Sprintf("revoke %s from %s", e.Object, e.Name)
	case approval.Run:
		return o.describeRunEffect(e)
	case approval.RemoveByForce:
		return fmt.Sprintf("remove %s by force", e.Object)
	case approval.RemoveStranded:
		return fmt.Sprintf("remove %s, which has no machine", e.Object)
	case approval.LoseConsumer:
		return fmt.Sprintf("break %d more of the relations that other models have to %s", times, e.Object)
	case approval.Lose:
		return fmt.Sprintf("Juju will also destroy %s", e.Object)
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Verb, e.Object, e.Value))
}

func (o Options) valueOf(e approval.Effect) string {
	if e.Sealed != "" {
		return sensitive.Mask
	}
	return quote(o.reveal(e.Value))
}

func (o Options) describeRunEffect(e approval.Effect) string {
	receiver := e.Object.Name
	if e.Object.Kind == object.KindApplication {
		receiver = plan.RunAction{Application: receiver}.Receiver()
	}
	if e.Aspect == plan.AspectParameter {
		return fmt.Sprintf("give the action on %s the %s as %s", receiver, label(e.Aspect, e.Name), o.valueOf(e))
	}
	return describeRun(e.Name, receiver, bundle.Trigger(e.Aspect))
}

func describeNewMachine(e approval.Effect, times int) string {
	owner := e.Object.Name
	if e.Object.Kind == object.KindMachine {
		owner = "bundle machine " + owner
	}
	if e.Place.NewContainer == "" {
		return fmt.Sprintf("add %s for %s (%s)", english.Count(times, "machine"), owner, e.Value)
	}
	host := e.Place
	host.NewContainer = ""
	return fmt.Sprintf("add %s for %s (%s) %s", english.Count(times, "container"), owner, e.Value, describePlace(host))
}

func describePlace(p approval.Place) string {
	where := "on a new machine"
	switch {
	case p.Machine != "":
		where = "on machine " + p.Machine
	case p.BundleMachine != "":
		where += " for bundle machine " + p.BundleMachine
	case p.JujuPicks:
		where = "on a machine chosen by Juju"
	}
	if p.NewContainer != "" {
		return fmt.Sprintf("in a new %s container %s", p.NewContainer, where)
	}
	return where
}

func describeExactCharm(ch approval.Charm) string {
	if ch.Digest != "" {
		return fmt.Sprintf("local charm %s (%.19s, %s, %s)", ch.Name, ch.Digest, ch.Base, ch.Arch)
	}
	return fmt.Sprintf("%s (%s rev %d, %s, %s)", ch.Name, ch.Channel, ch.Revision, ch.Base, ch.Arch)
}
