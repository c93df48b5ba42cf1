package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// applicationWork holds the actions on one application, by the part that each
// plays in the order of a plan. Any may be missing.
type applicationWork struct {
	name string
	// restore ends a refresh that was cut off.
	restore   *Configure
	upload    *Upload
	resources *resourceWork
	storage   *UpdateStorage
	// beforeRefresh must complete before anything of a refresh takes effect.
	beforeRefresh *RunAction
	// install is the Deploy or Refresh after which it runs the chosen charm.
	install Action
	grants  []GrantSecret
	// settings are the changes that its new units and relations should see.
	settings []Action
	scale    *Scale
	expose   *Expose
	annotate *Annotate
}

// compareApplication adds an application, or applies to a live one what the
// bundle states. What the bundle does not state is left alone.
func compareApplication(in Input, app application) (applicationWork, findings) {
	w := applicationWork{name: app.name, upload: planUpload(in.Options, app), resources: planResources(in.Model.Capabilities, app), grants: planGrants(in, app)}
	var found findings
	if app.live == nil {
		w.install = planDeploy(in, app)
	} else {
		w.storage, found = compareStorage(in, app)
		var lost diag.List
		w.restore, lost = planRestore(in, app)
		found.add(findings{problems: lost})
		w.install = planRefresh(in, app, w.resources)
		w.beforeRefresh = planBeforeRefresh(in, app, w.install)
		found.add(reportKeptCharm(app))
		found.add(reportFixed(in.Bundle, app))
		settings, more := compareSettings(in, app)
		w.settings = settings
		found.add(more)
	}
	// Scaling down is a removal.
	if in.Model.Kubernetes && app.lacksPods() {
		w.scale = &Scale{Application: app.name, Old: app.live.Scale, New: app.spec.Units.Value}
	}
	expose, more := compareExposure(in.Model, app)
	w.expose = expose
	found.add(more)

	wasSecret := in.Model.Record.Sensitive[app.name].Annotations
	values := changedAnnotations(app.spec.Annotations, app.liveSettings().Annotations, wasSecret)
	if len(values) > 0 && !app.settingsUnknown() {
		w.annotate = &Annotate{Application: app.name, Values: values}
	}
	return holdPods(w), found
}

func planDeploy(in Input, app application) Deploy {
	deploy := Deploy{
		Application: app.name,
		Charm:       charmOf(app.choice),
		Options:     app.options,
		Constraints: app.spec.Constraints.Value,
		Bindings:    values(app.spec.Bindings),
		Storage:     statedStorage(app),
		Devices:     values(app.spec.Devices),
		Force:       in.Options.Force,
	}
	// Otherwise Juju stamps the model's architecture, whatever the charm is for.
	subordinate := app.metadata() != nil && app.metadata().Meta.Subordinate
	if app.choice.Arch != in.Model.DefaultArch() && !subordinate {
		deploy.Constraints.Arch = new(app.choice.Arch)
	}
	if in.Model.Kubernetes {
		deploy.Scale = app.spec.Units.Value
	}
	return deploy
}

// values drops the places of some fields. It is nil if there are none.
func values[T any](fields map[string]bundle.Field[T]) map[string]T {
	if len(fields) == 0 {
		return nil
	}
	plain := make(map[string]T, len(fields))
	for name, field := range fields {
		plain[name] = field.Value
	}
	return plain
}

// compareSettings returns the changes to a live application's bindings,
// constraints and options.
func compareSettings(in Input, app application) ([]Action, findings) {
	var actions []Action
	if bindings := changedBindings(app); len(bindings) > 0 {
		actions = append(actions, Bind{Application: app.name, Bindings: bindings, Kept: keptBindings(app)})
	}
	if app.settingsUnknown() {
		return actions, findings{}
	}
	constrain, found := compareConstraints(in.Model, app)
	found.add(findings{differences: slices.Concat(unstatedBindings(in.Model, app), unstatedUploads(app))})
	actions = append(actions, constrain...)
	configure, more := compareOptions(in, app)
	if len(configure.Options)+len(configure.Reset) > 0 {
		actions = append(actions, configure)
	}
	found.add(more)
	return actions, found
}

// reportFixed lists what the bundle states and Juju cannot change in place.
func reportFixed(b *bundle.Bundle, app application) findings {
	var found findings
	if stated := app.spec.Base.Or(b.DefaultBase); stated.Stated && !stated.Value.IsCompatible(app.choice.Base) {
		found.leaveFixed(stated.At, differing(Fixed, app.object(), AspectBase, app.choice.Base.DisplayString(), stated.Value.DisplayString()))
	}
	if cons := app.spec.Constraints; cons.Value.HasArch() && *cons.Value.Arch != app.choice.Arch {
		found.leaveFixed(cons.At, differing(Fixed, app.object(), AspectArchitecture, app.choice.Arch, *cons.Value.Arch))
	}
	if len(app.spec.Devices) > 0 {
		found.problems.Note(app.spec.At, diag.DevicesNotCompared{Application: app.name}).Unchecked = diag.Devices
	}
	return found
}

// leaveFixed also warns of a difference in an application.
func (f *findings) leaveFixed(at diag.Pos, d Difference) {
	f.leave(d)
	f.problems.Warn(at, diag.UnchangeableDifference{
		Application: d.Subject.Name, Aspect: string(d.Aspect), Name: d.Name, Live: d.Old.String(), Wanted: d.New.String(),
	})
}
