package approval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// effectsOfAction covers every action but those that add machines and units.
func effectsOfAction(action plan.Action) []Effect {
	switch a := action.(type) {
	case plan.Record:
		// The rest of an edit only notes what the other changes do.
		return removalEffects(plan.Remove{Objects: object.Named(object.KindRecordEntry, a.DropEntries)})
	case plan.Gate, plan.Await, plan.Recheck:
		return nil
	case plan.Upload:
		// It is only a step towards a Deploy or a Refresh, which names the same digest.
		return nil
	case plan.ConfigureModel:
		return configEffects(a)
	case plan.ConstrainModel:
		return []Effect{set(object.ModelConstraints().Of, "", "", a.New.String()).replacing(a.Old.String())}
	case plan.CreatePool:
		add := Effect{Verb: Add, Object: object.Pool(a.Name), Value: sensitive.Plain(a.Provider)}
		return append([]Effect{add}, settings(Set, add.Object, plan.AspectAttribute, a.Attributes)...)
	case plan.UpdatePool:
		return settings(Set, object.Pool(a.Name), plan.AspectAttribute, a.Attributes)
	case plan.AddResources:
		return resourceEffects(a)
	case plan.Deploy:
		return deployEffects(a)
	case plan.Refresh:
		return refreshEffects(a)
	case plan.Configure:
		app := object.Application(a.Application)
		return slices.Concat(settings(Set, app, plan.AspectOption, a.Options), settings(Reset, app, plan.AspectOption, a.Reset))
	case plan.Constrain:
		return []Effect{set(object.Application(a.Application), plan.AspectConstraints, "", a.New.String()).replacing(a.Old.String())}
	case plan.UpdateStorage:
		return setEach(object.Application(a.Application), plan.AspectStorage, a.New, storage.Constraints.String)
	case plan.Bind:
		return settings(Set, object.Application(a.Application), plan.AspectBinding, a.Bindings)
	case plan.Expose:
		return exposureEffects(a)
	case plan.Scale:
		app := object.Application(a.Application)
		fewer := slices.Repeat([]Effect{{Verb: ScaleDown, Object: app}}, max(0, a.Old-a.New))
		return append(fewer, set(app, plan.AspectScale, "", strconv.Itoa(a.New)).replacing(strconv.Itoa(a.Old)))
	case plan.Annotate:
		if a.BundleMachine != "" {
			return settings(Set, object.Machine(a.BundleMachine), plan.AspectAnnotation, a.Values)
		}
		return settings(Set, object.Application(a.Application), plan.AspectAnnotation, a.Values)
	case plan.Relate:
		return []Effect{{Verb: Add, Object: a.Relation.ID().Object()}}
	case plan.Offer:
		return []Effect{set(object.Offer(a.Name), plan.AspectEndpoints, "", a.Application+":"+strings.Join(a.Endpoints, ","))}
	case plan.Grant:
		return []Effect{set(object.Offer(a.Offer), plan.AspectAccess, a.User, a.New)}
	case plan.Consume:
		return []Effect{{Verb: Add, Object: object.Saas(a.Name), Value: sensitive.Plain(a.URL)}}
	case plan.CreateSecret:
		return append([]Effect{{Verb: Add, Object: object.Secret(a.Name)}}, contentEffects(a.Name, a.Content)...)
	case plan.UpdateSecret:
		return contentEffects(a.Secret.Name, a.Content)
	case plan.GrantSecret:
		return []Effect{set(object.Secret(a.Secret.String()), plan.AspectAccess, a.Application, "read")}
	case plan.RevokeSecret:
		return []Effect{{Verb: Revoke, Object: object.Secret(a.Secret.String()), Aspect: plan.AspectAccess, Name: a.Application}}
	case plan.RunAction:
		return runEffects(a)
	case plan.Remove:
		return removalEffects(a)
	}
	// Passing over it would let it be applied with no approval.
	panic(fmt.Sprintf("the effects of a change of kind %q are not known", action.Kind()))
}

func set(o object.Object, aspect plan.Aspect, name, value string) Effect {
	return Effect{Verb: Set, Object: o, Aspect: aspect, Name: name, Value: sensitive.Plain(value)}
}

func settings(verb Verb, o object.Object, aspect plan.Aspect, list []plan.Setting) []Effect {
	effects := make([]Effect, len(list))
	for i, s := range list {
		effects[i] = Effect{Verb: verb, Object: o, Aspect: aspect, Name: s.Name, Was: s.Old}
		if verb == Set {
			effects[i].Value = s.New
		}
	}
	return effects
}

func setEach[T any](o object.Object, aspect plan.Aspect, values map[string]T, spell func(T) string) []Effect {
	var effects []Effect
	for name, value := range natural.All(values) {
		effects = append(effects, set(o, aspect, name, spell(value)))
	}
	return effects
}

func configEffects(a plan.ConfigureModel) []Effect {
	effects := make([]Effect, len(a.Config))
	for i, s := range a.Config {
		effects[i] = Effect{Verb: Set, Object: object.ModelConfig(s.Name).Of, Value: s.New, Was: s.Old}
	}
	return effects
}

func setCharm(application string, ch plan.Charm) Effect {
	exact := charmOf(ch.Ref)
	exact.Digest, exact.Base, exact.Arch = ch.Digest, ch.Base.DisplayString(), ch.Ref.Arch
	return Effect{Verb: Set, Object: object.Application(application), Aspect: plan.AspectCharm, Charm: exact}
}

func charmOf(ref model.CharmRef) Charm {
	if ref.Local {
		return Charm{Name: ref.Name}
	}
	return Charm{Name: ref.Name, Channel: ref.Channel.String(), Revision: ref.Revision}
}

func deployEffects(a plan.Deploy) []Effect {
	app := object.Application(a.Application)
	effects := []Effect{{Verb: Add, Object: app}, setCharm(a.Application, a.Charm)}
	if cons := a.Constraints.String(); cons != "" {
		effects = append(effects, set(app, plan.AspectConstraints, "", cons))
	}
	if a.Scale > 0 {
		effects = append(effects, set(app, plan.AspectScale, "", strconv.Itoa(a.Scale)))
	}
	return slices.Concat(effects,
		settings(Set, app, plan.AspectOption, a.Options),
		setEach(app, plan.AspectBinding, a.Bindings, func(space string) string { return space }),
		setEach(app, plan.AspectStorage, a.Storage, storage.Constraints.String),
		setEach(app, plan.AspectDevice, a.Devices, devices.Constraints.String),
	)
}

// refreshEffects leaves the resources to the AddResources that goes before it.
func refreshEffects(a plan.Refresh) []Effect {
	effects := setEach(object.Application(a.Application), plan.AspectStorage, a.Storage, storage.Constraints.String)
	if a.Charm.Ref.URL == a.Old.URL && a.Charm.Ref.Channel == a.Old.Channel {
		return effects
	}
	refresh := setCharm(a.Application, a.Charm)
	refresh.WasCharm = charmOf(a.Old)
	return append(effects, refresh)
}

func resourceEffects(a plan.AddResources) []Effect {
	effects := make([]Effect, len(a.Resources))
	for i, r := range a.Resources {
		effects[i] = set(object.Application(a.Application), plan.AspectResource, r.Meta.Name, strconv.Itoa(r.Revision))
		if r.Uploaded {
			// A small upload, such as a registry's password, could be guessed from its hash.
			effects[i].Value = sensitive.Secret(r.Fingerprint)
		}
	}
	return effects
}

func exposureEffects(a plan.Expose) []Effect {
	app := object.Application(a.Application)
	if len(a.Endpoints) == 0 {
		return []Effect{{Verb: Reset, Object: app, Aspect: plan.AspectExposure}}
	}
	return setEach(app, plan.AspectExposure, a.Endpoints, model.Exposure.String)
}

// runEffects has the trigger for an aspect. An application stands for its leader.
func runEffects(a plan.RunAction) []Effect {
	on := object.Application(a.Application)
	if a.Unit != "" {
		on = object.Unit(a.Unit)
	}
	effects := []Effect{{Verb: Run, Object: on, Aspect: plan.Aspect(a.Trigger), Name: a.Name}}
	for _, p := range a.Params {
		effects = append(effects, Effect{Verb: Run, Object: on, Aspect: plan.AspectParameter, Name: p.Name, Value: p.Written})
	}
	return effects
}

func removalEffects(a plan.Remove) []Effect {
	verb := Remove
	if a.Stranded {
		verb = RemoveStranded
	} else if a.Force {
		verb = RemoveByForce
	}
	effects := make([]Effect, len(a.Objects))
	for i, o := range a.Objects {
		effects[i] = Effect{Verb: verb, Object: o}
	}
	return effects
}
