package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// compareExposure returns nil if the application is as open as the bundle says.
func compareExposure(s *model.Snapshot, app application) (*Expose, findings) {
	var live map[string]model.Exposure
	if app.live != nil {
		live = app.live.Exposure
	}
	expose, exposed := app.spec.Expose, len(live) > 0
	var found findings
	var changed map[string]model.Exposure
	switch {
	case expose.Stated && !expose.Value && len(app.spec.ExposedEndpoints) == 0:
		if exposed {
			return &Expose{Application: app.name, Old: live}, found
		}
	case expose.Value && !exposed:
		changed = map[string]model.Exposure{"": model.Everywhere()}
	case expose.Value:
		// Someone has chosen who may reach it, and "true" does not undo that.
		if !sameExposure(live[""], model.Everywhere()) {
			found.leave(Difference{Kind: Narrowed, Subject: app.object(), Aspect: AspectExposure, Exposure: live})
		}
	case s.Saved && exposed:
		// Saved status says only that it is exposed, not to whom.
		return nil, found
	default:
		changed, found = compareExposedEndpoints(app, live)
	}
	if len(changed) == 0 {
		return nil, found
	}
	if s.Kubernetes && !s.Capabilities.NoKubernetesSettings && !app.hasHostname() {
		found.problems.Error(cmp.Or(expose.At, app.spec.At), diag.ExposedWithoutHostname{Application: app.name, Option: hostnameOption})
	}
	return &Expose{Application: app.name, Old: live, Endpoints: changed}, found
}

func compareExposedEndpoints(app application, live map[string]model.Exposure) (map[string]model.Exposure, findings) {
	changed, unstated := map[string]model.Exposure{}, maps.Clone(live)
	for endpoint, stated := range app.spec.ExposedEndpoints {
		delete(unstated, endpoint)
		if wanted := model.NewExposure(stated.Spaces, stated.CIDRs); !sameExposure(live[endpoint], wanted) {
			changed[endpoint] = wanted
		}
	}
	var found findings
	if len(unstated) > 0 {
		found.leave(Difference{Kind: Unstated, Subject: app.object(), Aspect: AspectExposure, Exposure: unstated})
	}
	return changed, found
}

// hasHostname reports whether the application will have the name that Kubernetes
// exposes it under, as far as is known.
func (a application) hasHostname() bool {
	stated := slices.ContainsFunc(a.options, func(s Setting) bool { return s.Name == hostnameOption && s.New.Reveal() != "" })
	return stated || a.settingsUnknown() || a.liveSettings().Options[hostnameOption].Value != ""
}

func sameExposure(a, b model.Exposure) bool {
	return slices.Equal(a.Spaces, b.Spaces) && slices.Equal(a.CIDRs, b.CIDRs)
}
