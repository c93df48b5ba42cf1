package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// compareOptions returns the options that a live application lacks, and lists
// those that were set by hand.
func compareOptions(in Input, app application) (Configure, findings) {
	configure := Configure{Application: app.name}
	live := restoredOptions(in, app)
	wasSecret := in.Model.Record.Sensitive[app.name].Options
	liveValue := func(name string) sensitive.Value {
		if app.declaredOptions()[name].Type == "boolean" {
			return sensitive.Plain(live[name].Value)
		}
		if app.declaredOptions()[name].Type == secretType {
			return showSecretOption(in.Model, live[name].Value)
		}
		return sensitive.ClassifyLive(name, live[name].Value, wasSecret)
	}
	stated := map[string]bool{trustOption: app.spec.Trust.Stated}
	for _, s := range app.options {
		stated[s.Name] = true
		// A default may change with the charm, so across a refresh it is no match.
		lasting := live[s.Name].Set || !app.choice.Refresh || s.Name == trustOption
		if !lasting || !sameValue(s, live[s.Name].Value) {
			configure.Options = append(configure.Options, s.replacing(liveValue(s.Name)))
		}
	}
	for _, name := range app.defaults {
		stated[name] = true
		if live[name].Set {
			configure.Reset = append(configure.Reset, Setting{Name: name}.replacing(liveValue(name)))
		}
	}
	var found findings
	if app.spec.Trust.Value && !in.Options.Trust && live[trustOption].Value != "true" {
		found.leave(Difference{Kind: Untrusted, Subject: app.object()})
	}
	for name, option := range natural.All(live) {
		if option.Set && !stated[name] {
			found.leave(Difference{Kind: Unstated, Subject: app.object(), Aspect: AspectOption, Name: name, Old: liveValue(name)})
		}
	}
	return configure, found
}

// sameValue reports whether a live option is as it is wanted.
func sameValue(wanted Setting, live string) bool {
	if wanted.Secret != (SecretRef{}) {
		return wanted.Secret.isAt(live)
	}
	return wanted.New.Reveal() == live
}

// changedAnnotations returns those that differ. As in Juju, empty means absent.
func changedAnnotations(stated map[string]bundle.Text, live map[string]string, wasSecret []string) []Setting {
	var changed []Setting
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		text := stated[key]
		if !text.Null && text.Content.Reveal() != live[key] {
			changed = append(changed, Setting{Name: key, New: text.Content}.replacing(sensitive.ClassifyLive(key, live[key], wasSecret)))
		}
	}
	return changed
}

// compareConstraints returns no action if the constraints are as stated, or are not stated.
func compareConstraints(s *model.Snapshot, app application) ([]Action, findings) {
	live, wanted := app.live.Settings.Constraints, app.spec.Constraints.Value
	asDeployed := s.Deployed(wanted)
	// Juju adds the architecture, and refuses to change it.
	wanted.Arch, asDeployed.Arch = live.Arch, live.Arch
	if live.Equal(wanted) || live.Equal(asDeployed) {
		return nil, findings{}
	}
	if app.spec.Constraints.Stated {
		return []Action{Constrain{Application: app.name, Old: live, New: wanted}}, findings{}
	}
	live.Arch = nil
	return nil, findings{differences: []Difference{differing(Unstated, app.object(), AspectConstraints, live.String(), "")}}
}

// changedBindings moves each endpoint that was on the old default along with it,
// as "juju bind" does. Juju 3 itself moves none.
func changedBindings(app application) []Setting {
	live := app.live.Bindings
	fallback := cmp.Or(app.spec.Bindings[""].Value, live[""])
	wanted := map[string]string{}
	for endpoint, space := range live {
		if space == live[""] && app.keepsEndpoint(endpoint) {
			wanted[endpoint] = fallback
		}
	}
	for endpoint, space := range app.spec.Bindings {
		wanted[endpoint] = cmp.Or(space.Value, fallback)
	}
	var changed []Setting
	for endpoint, space := range natural.All(wanted) {
		if space != live[endpoint] {
			changed = append(changed, Setting{Name: endpoint, Old: sensitive.Plain(live[endpoint]), New: sensitive.Plain(space)})
		}
	}
	return changed
}

// keptBindings returns nil unless the default changes.
func keptBindings(app application) []Setting {
	old := app.live.Bindings[""]
	if cmp.Or(app.spec.Bindings[""].Value, old) == old {
		return nil
	}
	var kept []Setting
	for endpoint, space := range natural.All(app.spec.Bindings) {
		if space.Value == old && app.live.Bindings[endpoint] == old {
			kept = append(kept, Setting{Name: endpoint, Old: sensitive.Plain(old), New: sensitive.Plain(old)})
		}
	}
	return kept
}

// keepsEndpoint reports whether a live endpoint outlasts any refresh.
func (a application) keepsEndpoint(endpoint string) bool {
	return endpoint == "" || a.metadata() == nil || slices.Contains(a.metadata().Bindable(), endpoint)
}
