package bundle

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

const nameRule = "use lower-case letters, digits and hyphens, start with a letter, and have a letter after each hyphen"

func (d *decoder) decodeApplications(rejected map[string]bool) {
	for name, s := range natural.All(d.draft.applications) {
		app := d.application(name, s)
		if s.malformed {
			d.unreadablePlacement = true
		}
		hasCharm := !s.malformed && !rejected[name] && d.decodeCharm(app, s.fields)
		validName := names.IsValidApplication(name)
		if !validName {
			d.problems.Errorf(s.at, "application name %.80q is not valid", name).Hintf(nameRule)
		}
		if hasCharm && validName {
			d.bundle.Applications[name] = app
		} else {
			d.omitted[name] = true
		}
		// This frees memory, which matters in the largest bundles.
		s.fields = nil
	}
}

func (d *decoder) application(name string, s *section) *Application {
	f := s.fields
	app := &Application{
		Name:             name,
		At:               s.at,
		Channel:          parseField(d, f["channel"], "channel", charm.ParseChannelNormalize),
		Revision:         parseField(d, f["revision"], "revision", ParseCount),
		Base:             d.base(f["base"], f["series"]),
		To:               d.placements(f),
		Options:          d.options(name, f["options"]),
		Constraints:      d.constraints(f["constraints"]),
		Annotations:      d.annotations(f["annotations"]),
		Bindings:         d.bindings(f["bindings"]),
		Storage:          directives(d, d.entries(f["storage"], "storage"), "storage", storage.ParseConstraints),
		Devices:          directives(d, d.entries(f["devices"], "devices"), "device", devices.ParseConstraints),
		Resources:        d.resources(f["resources"]),
		Expose:           d.boolean(f["expose"], "expose"),
		ExposedEndpoints: d.exposures(f["exposed-endpoints"]),
		Trust:            d.boolean(f["trust"], "trust"),
		Offers:           d.offers(f["offers"]),
	}
	d.decodeUnits(app, f)
	if app.Expose.Value && len(app.ExposedEndpoints) > 0 {
		d.problems.Errorf(app.Expose.At, `application %.80q has both "expose: true" and exposed-endpoints`, name).
			Hintf(`remove "expose", which opens every endpoint to everyone`)
		app.Expose = Field[bool]{}
	}
	return app
}

// decodeUnits sets the number of units, and makes the placements fit it.
func (d *decoder) decodeUnits(app *Application, f fields) {
	reported := len(d.problems)
	app.Units, app.UnitsVariable = d.unitCount(f)
	if app.Units.Value > MaxUnits-d.unitTotal || len(app.To) > MaxUnits-d.unitTotal {
		d.problems.Errorf(app.Units.Or(Stated(0, app.At)).At,
			"application %.80q takes the bundle past the limit of %d units", app.Name, MaxUnits)
		app.Units, app.To = Field[int]{}, nil
	}
	if len(d.problems) > reported {
		d.unknownCount[app.Name] = true
	}

	if placed := len(app.To); placed > 0 && !app.Units.Stated {
		app.Units, app.UnitsVariable = Stated(placed, app.To[0].At), f["to"].Variable
		if !d.unknownCount[app.Name] {
			d.reportOnce(diag.Note, app.Units.At, `an application with "to" and no num_units gets one unit for each entry`)
		}
	} else if placed > app.Units.Value {
		d.problems.Errorf(app.To[app.Units.Value].At, `application %.80q has %s, but "to" places %d`,
			app.Name, english.Count(app.Units.Value, "unit"), placed).
			Hintf("shorten the list, or raise the number at %s", app.Units.At)
		app.To = app.To[:app.Units.Value]
		d.unknownCount[app.Name] = true
	}
	d.unitTotal += app.Units.Value
}

// unitCount returns num_units or scale, and the variable whose --var gave it.
func (d *decoder) unitCount(f fields) (count Field[int], variable string) {
	units := parseField(d, f["num_units"], "num_units", ParseCount)
	scale := parseField(d, f["scale"], "scale", ParseCount)
	switch {
	case scale.Stated && units.Value == 0:
		return scale, f["scale"].Variable
	case !units.Stated:
		return units, ""
	case scale.Value != 0 && scale.Value != units.Value:
		d.problems.Errorf(scale.At, "scale is %d, but num_units is %d", scale.Value, units.Value).Hintf("remove one of them")
	}
	return units, f["num_units"].Variable
}

func (d *decoder) bindings(n *yamltree.Node) map[string]Field[string] {
	var bindings map[string]Field[string]
	for _, entry := range d.entries(n, "bindings") {
		space := parseField(d, entry.Value, "space", validated(names.IsValidSpace))
		if space.Stated || entry.Value.IsEmpty() {
			put(&bindings, entry.Key, Stated(space.Value, entry.SetAt()))
		}
	}
	return bindings
}

// directives decodes storage or devices, whose names follow one rule.
func directives[T any](d *decoder, entries []yamltree.Entry, what string, parse func(string) (T, error)) map[string]Field[T] {
	var values map[string]Field[T]
	for _, entry := range entries {
		directive := parseField(d, entry.Value, what+" directive", parse)
		if !names.IsValidStorage(entry.Key + "/0") {
			d.problems.Errorf(entry.At, "%s name %.80q is not valid", what, entry.Key).Hintf(nameRule)
		} else if directive.Stated {
			put(&values, entry.Key, Stated(directive.Value, entry.SetAt()))
		}
	}
	return values
}

func (d *decoder) resources(n *yamltree.Node) map[string]Resource {
	var resources map[string]Resource
	for _, entry := range d.entries(n, "resources") {
		text := strings.TrimSpace(d.text(entry.Value, fmt.Sprintf("resource %.80q", entry.Key)))
		if entry.Key == "" {
			d.problems.Errorf(entry.At, "the resource has no name")
		} else if revision, err := strconv.Atoi(text); err == nil {
			put(&resources, entry.Key, Resource{At: entry.SetAt(), Revision: revision})
		} else if text != "" {
			put(&resources, entry.Key, Resource{At: entry.SetAt(), Source: text, Path: d.resourcePath(text, entry.Value.Origin)})
		}
	}
	return resources
}

// resourcePath returns where a resource's file would be, or "" if it can have
// none. Juju looks beside the bundle even for an overlay's resource, so a file
// there comes first.
func (d *decoder) resourcePath(name string, origin yamltree.Origin) string {
	own, err := origin.Path(name)
	if err != nil {
		return ""
	}
	if besideBundle, err := d.draft.origin.Path(name); err == nil && besideBundle != own && exists(besideBundle) {
		return besideBundle
	}
	return own
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// put sets a key of a map that is made on first use.
func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
