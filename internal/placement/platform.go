package placement

import (
	"cmp"

	"github.com/juju/juju/core/base"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Platforms returns what each application's charm must be built for: what it
// runs on already, else what the bundle states, else what its machines have.
func (l *Layout) Platforms() map[string]model.Platform {
	platforms := make(map[string]model.Platform, len(l.req.Bundle.Applications))
	for name, app := range l.req.Bundle.Applications {
		platforms[name] = l.statedPlatform(app)
	}
	for _, intent := range l.req.Model.Record.Intents {
		for name, text := range intent.Bases {
			if p, ours := platforms[name]; ours {
				// One that cannot be read is no preference.
				p.Preferred, _ = base.ParseBaseFromString(text)
				platforms[name] = p
			}
		}
	}
	for _, u := range l.Units {
		p, host := platforms[u.Application], l.ownPlatform(u.Site.Top())
		p.Arch = cmp.Or(p.Arch, host.Arch)
		if u.Site.Host == nil {
			p.Base = cmp.Or(p.Base, host.Base)
		} else {
			p.Preferred = cmp.Or(p.Preferred, host.Base)
		}
		platforms[u.Application] = p
	}
	for spreading := true; spreading; {
		spreading = l.spread(platforms)
	}
	return platforms
}

// spread gives an application whose platform is open that of the others on a
// machine yet to be made. It reports whether anything changed.
func (l *Layout) spread(platforms map[string]model.Platform) (changed bool) {
	for _, site := range l.Sites {
		if site.Machine != nil {
			continue
		}
		shared := l.platformOfSite(site, platforms)
		for _, u := range site.AllUnits() {
			p := platforms[u.Application]
			if p.Arch = cmp.Or(p.Arch, shared.Arch); u.Site == site {
				p.Base = cmp.Or(p.Base, shared.Base)
			} else {
				p.Preferred = cmp.Or(p.Preferred, shared.Base)
			}
			changed = changed || p != platforms[u.Application]
			platforms[u.Application] = p
		}
	}
	return changed
}

// statedPlatform is an application's platform before machines are considered.
func (l *Layout) statedPlatform(app *bundle.Application) model.Platform {
	p := model.Platform{Base: app.Base.Or(l.req.Bundle.DefaultBase).Value}
	if cons := app.Constraints.Value; cons.HasArch() {
		p.Arch = *cons.Arch
	}
	live := l.req.Model.Applications[app.Name]
	if live == nil {
		return p
	}
	// Juju changes neither in place.
	p.Base, p.Arch = live.Base, cmp.Or(live.Charm.Arch, p.Arch)
	for _, u := range live.Units {
		if m := l.req.Model.Machines[u.Machine]; m != nil && p.Arch == "" {
			p.Arch = m.Arch()
		}
	}
	return p
}

// ownPlatform is what a site has, or what the bundle states for it.
func (l *Layout) ownPlatform(site *Site) model.Platform {
	var p model.Platform
	switch {
	case site.Machine != nil:
		p = model.Platform{Base: site.Machine.Base, Arch: site.Machine.Arch()}
	case site.Binding != nil:
		spec := site.Binding.spec
		p.Base = spec.Base.Or(l.req.Bundle.DefaultBase).Value
		if spec.Constraints.Value.HasArch() {
			p.Arch = *spec.Constraints.Value.Arch
		}
	}
	return p
}

// platformOfSite fills what a site leaves open from the units that land on it.
func (l *Layout) platformOfSite(site *Site, platforms map[string]model.Platform) model.Platform {
	p := l.ownPlatform(&Site{Binding: site.Binding})
	for _, u := range site.AllUnits() {
		p.Arch = cmp.Or(p.Arch, platforms[u.Application].Arch)
		if u.Site == site {
			p.Base = cmp.Or(p.Base, platforms[u.Application].Base)
		}
	}
	return p
}
