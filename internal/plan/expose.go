package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (b *builder) planExposure(app *application) {
	var live map[string]model.Exposure
	if app.live != nil {
		live = app.live.Exposure
	}
	wanted := app.statedExposure()
	changed := map[string]model.Exposure{}
	switch {
	case app.Expose.Stated && !app.Expose.Value && len(wanted) == 0:
		if len(live) > 0 {
			b.then(Expose{App: App{app.Name}, Old: live})
		}
		return
	case app.Expose.Value && len(live) == 0:
		changed[""] = model.Everywhere()
	case app.Expose.Value:
		// Someone has chosen who may reach it, and "true" does not undo that.
		if !sameExposure(live[""], model.Everywhere()) {
			b.leave(Narrowed, app.Name, Setting{Name: "exposure", Old: spellExposure(live)})
		}
	case b.Model.Saved && len(live) > 0:
		// Saved status says only that it is exposed, not to whom.
	default:
		extra := map[string]model.Exposure{}
		for endpoint, exposure := range live {
			if _, stated := wanted[endpoint]; !stated {
				extra[endpoint] = exposure
			}
		}
		if len(extra) > 0 {
			b.leave(Unstated, app.Name, Setting{Name: "exposure", Old: spellExposure(extra)})
		}
		for endpoint, exposure := range wanted {
			if !sameExposure(live[endpoint], exposure) {
				changed[endpoint] = exposure
			}
		}
	}
	if len(changed) > 0 {
		b.checkHostname(app)
		b.then(Expose{App{app.Name}, live, changed}, app.tuned...)
	}
}

func (a *application) statedExposure() map[string]model.Exposure {
	stated := map[string]model.Exposure{}
	for endpoint, e := range a.ExposedEndpoints {
		stated[endpoint] = model.NewExposure(e.Spaces, e.CIDRs)
	}
	return stated
}

func (b *builder) checkHostname(app *application) {
	named := slices.ContainsFunc(app.settings, func(s Setting) bool { return s.Name == hostnameOption && s.New != "" })
	unknown := app.live != nil && app.live.Settings == nil
	if b.Model.Kubernetes && !named && !unknown && app.liveOption(hostnameOption).Value == "" {
		b.Problems.Errorf(cmp.Or(app.Expose.At, app.At), "%s cannot be exposed on Kubernetes without the option %s", app.Name, hostnameOption)
	}
}

func sameExposure(a, b model.Exposure) bool {
	return slices.Equal(a.Spaces, b.Spaces) && slices.Equal(a.CIDRs, b.CIDRs)
}

func spellExposure(endpoints map[string]model.Exposure) string {
	var parts []string
	for endpoint, e := range natural.All(endpoints) {
		parts = append(parts, cmp.Or(endpoint, "*")+"="+strings.Join(slices.Concat(e.Spaces, e.CIDRs), ","))
	}
	return strings.Join(parts, " ")
}

// Setting returns the exposure before and after, as "endpoint=sources".
func (e Expose) Setting() Setting {
	return Setting{Name: "exposure", Old: spellExposure(e.Old), New: spellExposure(e.Endpoints)}
}
