package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/storage"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// planApplication adds an application, or applies to a live one what the bundle
// states. What the bundle does not state is left alone.
func (b *builder) planApplication(app *application) {
	if app.choice == nil {
		return
	}
	var annotations map[string]string
	if app.live == nil {
		b.planDeploy(app)
	} else {
		b.planRefresh(app)
		b.planBindings(app)
		b.reportFixed(app)
		if settings := app.live.Settings; settings != nil {
			annotations = settings.Annotations
			b.planConstraints(app)
			if changed := b.changedOptions(app); len(changed) > 0 {
				app.tuned = append(app.tuned, b.then(Configure{App{app.Name}, changed}, app.installed))
			}
		}
	}
	app.tuned = append(app.tuned, app.installed)
	b.planScale(app)
	b.planExposure(app)
	if values := changedAnnotations(app.Annotations, annotations); len(values) > 0 && (app.live == nil || app.live.Settings != nil) {
		b.then(Annotate{Application: app.Name, Values: values}, app.installed)
	}
}

func (b *builder) planDeploy(app *application) {
	deploy := Deploy{
		App: App{app.Name}, Charm: app.choice.Charm, Options: app.settings, Constraints: app.Constraints.Value,
		Bindings: values(app.Bindings), Storage: values(app.Storage), Devices: values(app.Devices), Force: b.options.Force,
	}
	// Otherwise Juju stamps the model's architecture, whatever the charm is for.
	subordinate := app.metadata() != nil && app.metadata().Meta.Subordinate
	if arch := app.choice.Arch; arch != b.Model.DefaultArch() && !subordinate {
		deploy.Constraints.Arch = &arch
	}
	if b.Model.Kubernetes {
		deploy.Scale = app.Units.Value
	}
	app.installed = b.then(deploy, slices.Concat(app.inputs, []*Change{b.start})...)
}

func values[T any](fields map[string]bundle.Field[T]) map[string]T {
	plain := make(map[string]T, len(fields))
	for name, field := range fields {
		plain[name] = field.Value
	}
	return plain
}

func (b *builder) planConstraints(app *application) {
	live, wanted := app.live.Settings.Constraints, app.Constraints.Value
	// Juju adds the architecture, and refuses to change it.
	wanted.Arch = live.Arch
	switch {
	case canonical(live) == canonical(wanted):
	case app.Constraints.Stated:
		app.tuned = append(app.tuned, b.then(Constrain{App{app.Name}, live, wanted}))
	default:
		live.Arch = nil
		b.leave(Unstated, app.Name, Setting{Name: "constraints", Old: live.String()})
	}
}

// canonical spells constraints so that the order of a list makes no difference.
func canonical(c constraints.Value) string {
	for _, list := range []**[]string{&c.Tags, &c.Spaces, &c.Zones} {
		if *list != nil {
			sorted := natural.Sorted(**list)
			*list = &sorted
		}
	}
	return c.String()
}

// planBindings moves each endpoint that was on the old default along with it, as
// "juju bind" does. The controller itself moves none.
func (b *builder) planBindings(app *application) {
	live := app.live.Bindings
	fallback := cmp.Or(app.Bindings[""].Value, live[""])
	wanted := map[string]string{}
	for endpoint, space := range live {
		if space == live[""] && app.willHave(endpoint) {
			wanted[endpoint] = fallback
		}
	}
	for endpoint, space := range app.Bindings {
		wanted[endpoint] = cmp.Or(space.Value, fallback)
	}
	var settings []Setting
	for endpoint, space := range natural.All(wanted) {
		if space != live[endpoint] {
			settings = append(settings, Setting{Name: endpoint, Old: live[endpoint], New: space})
		}
	}
	if len(settings) > 0 {
		app.tuned = append(app.tuned, b.then(Bind{App{app.Name}, settings}, app.installed))
	}
}

// willHave reports whether a live endpoint outlasts any refresh.
func (a *application) willHave(endpoint string) bool {
	return endpoint == "" || a.metadata() == nil || slices.Contains(a.metadata().Bindable(), endpoint)
}

// reportFixed lists what the bundle states and Juju cannot change in place.
func (b *builder) reportFixed(app *application) {
	fixed := func(at diag.Pos, name, live, wanted string) {
		b.leave(Fixed, app.Name, Setting{Name: name, Old: live, New: wanted})
		b.Problems.Warnf(at, "%s has %s %s, not %s, and that cannot be changed in place", app.Name, name, live, wanted)
	}
	if stated := app.Base.Or(b.bundle.DefaultBase); stated.Stated && !stated.Value.IsCompatible(app.live.Base) {
		fixed(stated.At, "base", app.live.Base.DisplayString(), stated.Value.DisplayString())
	}
	if cons := app.Constraints.Value; cons.HasArch() && *cons.Arch != app.choice.Arch {
		fixed(app.Constraints.At, "architecture", app.choice.Arch, *cons.Arch)
	}
	if app.live.Settings == nil {
		return
	}
	if len(app.Storage) > 0 && app.live.Settings.Storage == nil {
		b.Problems.Notef(app.At, "%s: storage is not compared, as this controller does not tell an application's directives", app.Name)
	}
	for name, directive := range natural.All(app.Storage) {
		live, known := app.live.Settings.Storage[name]
		d := directive.Value
		wanted := storage.Constraints{Pool: cmp.Or(d.Pool, live.Pool), Size: cmp.Or(d.Size, live.Size), Count: cmp.Or(d.Count, live.Count)}
		if known && live != wanted {
			spell := func(c storage.Constraints) string { return fmt.Sprintf("%s,%d,%dM", c.Pool, c.Count, c.Size) }
			fixed(directive.At, "storage "+name, spell(live), spell(wanted))
		}
	}
}

// planScale scales up on Kubernetes. Scaling down is a removal.
func (b *builder) planScale(app *application) {
	if b.Model.Kubernetes && app.live != nil && app.Units.Value > app.live.Scale {
		b.then(Scale{App{app.Name}, app.live.Scale, app.Units.Value}, app.tuned...)
	}
}

// overScaled returns the applications that have more scale than the bundle states.
func (b *builder) overScaled() []Scale {
	var scales []Scale
	for _, app := range b.apps {
		if b.Model.Kubernetes && app.live != nil && app.Units.Stated && app.Units.Value < app.live.Scale {
			scales = append(scales, Scale{App{app.Name}, app.live.Scale, app.Units.Value})
		}
	}
	return scales
}

func (s Scale) setting() Setting {
	return Setting{Name: "scale", Old: strconv.Itoa(s.Old), New: strconv.Itoa(s.New)}
}

// changedAnnotations returns those that differ. As in Juju, empty means absent.
func changedAnnotations(stated map[string]bundle.Text, live map[string]string) []Setting {
	var changed []Setting
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		if text := stated[key]; text.Value != live[key] && !text.Null {
			secret := text.Included || looksSecret(key, text.Value, live[key])
			changed = append(changed, Setting{Name: key, Old: live[key], New: text.Value, Secret: secret})
		}
	}
	return changed
}
