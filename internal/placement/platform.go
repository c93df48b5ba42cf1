package placement

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// applicationPlatforms returns what each application's charm must be built for.
func applicationPlatforms(in *input, drafted draft) map[string]model.Platform {
	platforms := make(map[string]model.Platform, len(in.req.Bundle.Applications))
	for name, spec := range in.req.Bundle.Applications {
		platforms[name] = statedPlatform(in, spec)
	}
	for _, intent := range in.req.Model.Record.Intents {
		for name, text := range intent.Bases {
			if p, inBundle := platforms[name]; inBundle {
				// The record lists an intent as damaged if this fails.
				p.Preferred, _ = base.ParseBaseFromString(text)
				platforms[name] = p
			}
		}
	}
	for _, u := range drafted.units {
		name, host := u.slot.app.name, ownPlatform(in, *drafted.top(u.destination))
		platforms[name] = inherit(platforms[name], host, drafted.at(u.destination).host != 0)
	}
	// Applications that share a new machine share its platform. Passing it to one
	// may settle another machine, so this repeats until nothing changes.
	for changed := true; changed; {
		changed = false
		pass := func(names []string, shared model.Platform, contained bool) {
			for _, name := range names {
				p := inherit(platforms[name], shared, contained)
				changed = changed || p != platforms[name]
				platforms[name] = p
			}
		}
		for _, dest := range drafted.destinations {
			if dest.machine == nil {
				shared := neededPlatform(in, dest, platforms)
				pass(dest.direct, shared, false)
				pass(dest.contained, shared, true)
			}
		}
	}
	return platforms
}

// inherit fills what an application's platform leaves open from its machine's.
// For a unit in a container, the machine's base is only a preference.
func inherit(p, machine model.Platform, contained bool) model.Platform {
	p.Arch = cmp.Or(p.Arch, machine.Arch)
	if contained {
		p.Preferred = cmp.Or(p.Preferred, machine.Base)
	} else {
		p.Base = cmp.Or(p.Base, machine.Base)
	}
	return p
}

// statedPlatform is an application's platform before machines are considered.
func statedPlatform(in *input, spec *bundle.Application) model.Platform {
	p := model.Platform{Base: spec.Base.Or(in.req.Bundle.DefaultBase).Value}
	if cons := spec.Constraints.Value; cons.HasArch() {
		p.Arch = *cons.Arch
	}
	live := in.req.Model.Applications[spec.Name]
	if live == nil {
		return p
	}
	// Juju changes neither for a live application.
	p.Base, p.Arch = live.Base, cmp.Or(live.Charm.Arch, p.Arch)
	for _, u := range live.Units {
		if p.Arch != "" {
			break
		}
		if m := in.req.Model.Machines[u.Machine]; m != nil {
			p.Arch = m.Arch()
		}
	}
	return p
}

func platformOf(m *model.Machine) model.Platform {
	return model.Platform{Base: m.Base, Arch: m.Arch()}
}

// suits reports whether m has the platform, as far as either is known.
func suits(p model.Platform, m *model.Machine) bool {
	baseSuits := p.Base.Empty() || p.Base.IsCompatible(m.Base)
	return baseSuits && (p.Arch == "" || m.Arch() == "" || p.Arch == m.Arch())
}

// machinePlatform is what the bundle states for a bundle machine, which may be nil.
func machinePlatform(in *input, machine *bundleMachine) model.Platform {
	if machine == nil {
		return model.Platform{}
	}
	p := model.Platform{Base: machine.spec.Base.Or(in.req.Bundle.DefaultBase).Value}
	if cons := machine.spec.Constraints.Value; cons.HasArch() {
		p.Arch = *cons.Arch
	}
	return p
}

// ownPlatform is what a destination has, or else what the bundle states for it.
func ownPlatform(in *input, dest destination) model.Platform {
	if dest.machine != nil {
		return platformOf(dest.machine)
	}
	return machinePlatform(in, dest.bundleMachine)
}

// neededPlatform is what the bundle states for a destination, completed from the
// applications that land there.
func neededPlatform(in *input, dest destination, platforms map[string]model.Platform) model.Platform {
	p := machinePlatform(in, dest.bundleMachine)
	for _, name := range dest.direct {
		p.Base = cmp.Or(p.Base, platforms[name].Base)
		p.Arch = cmp.Or(p.Arch, platforms[name].Arch)
	}
	for _, name := range dest.contained {
		p.Arch = cmp.Or(p.Arch, platforms[name].Arch)
	}
	return p
}

// destinationPlatforms returns the platform that each destination has or will
// have, in the order of drafted.destinations.
func destinationPlatforms(in *input, drafted draft, platforms map[string]model.Platform) []model.Platform {
	offered := make([]model.Platform, len(drafted.destinations))
	for i, dest := range drafted.destinations {
		if dest.machine != nil {
			offered[i] = platformOf(dest.machine)
			continue
		}
		offered[i] = neededPlatform(in, dest, platforms)
		if dest.host != 0 {
			offered[i].Arch = cmp.Or(offered[dest.host-1].Arch, offered[i].Arch)
		}
	}
	return offered
}
