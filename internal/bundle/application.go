package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (d *decoder) decodeApplications(rejected map[string]bool) {
	for name, s := range natural.All(d.draft.applications) {
		app := d.application(name, s)
		if s.malformed {
			d.unreadablePlacement = true
		}
		hasCharm := !s.malformed && !rejected[name] && d.decodeCharm(app, s.fields)
		validName := names.IsValidApplication(name)
		if !validName {
			d.problems.Error(s.at, diag.InvalidSectionName{Section: diag.ApplicationSection, Name: diag.Excerpt(name)})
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
		Storage:          directives(d, d.entries(f["storage"], "storage"), diag.StorageDirectiveField, storage.ParseDirective),
		Devices:          directives(d, d.entries(f["devices"], "devices"), diag.DeviceDirectiveField, devices.ParseConstraints),
		Resources:        d.resources(name, f["resources"]),
		Expose:           d.boolean(f["expose"], "expose"),
		ExposedEndpoints: d.exposures(f["exposed-endpoints"]),
		Trust:            d.boolean(f["trust"], "trust"),
		Offers:           d.offers(f["offers"]),
	}
	d.decodeUnits(app, f)
	if app.Expose.Value && len(app.ExposedEndpoints) > 0 {
		d.problems.Error(app.Expose.At, diag.ExposeWithExposedEndpoints{Application: diag.Excerpt(name)})
		app.Expose = Field[bool]{}
	}
	return app
}

// decodeUnits sets the number of units, and makes the placements fit it.
func (d *decoder) decodeUnits(app *Application, f fields) {
	reported := len(d.problems)
	app.Units, app.UnitsVariable = d.unitCount(f)
	if app.Units.Value > MaxUnits-d.unitTotal || len(app.To) > MaxUnits-d.unitTotal {
		d.problems.Error(app.Units.Or(Stated(0, app.At)).At, diag.TooManyBundleUnits{Application: diag.Excerpt(app.Name), Max: MaxUnits})
		app.Units, app.To = Field[int]{}, nil
	}
	if len(d.problems) > reported {
		d.unknownCount[app.Name] = true
	}

	if placed := len(app.To); placed > 0 && !app.Units.Stated {
		app.Units, app.UnitsVariable = Stated(placed, app.To[0].At), f["to"].Variable
		if !d.unknownCount[app.Name] {
			d.reportOnce(diag.Note, app.Units.At, diag.UnitsCountedFromTo{})
		}
	} else if placed > app.Units.Value {
		d.problems.Error(app.To[app.Units.Value].At, diag.ToLongerThanUnits{
			Application: diag.Excerpt(app.Name), Units: app.Units.Value, Entries: placed, UnitsAt: app.Units.At,
		})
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
		d.problems.Error(scale.At, diag.ScaleContradictsNumUnits{Scale: scale.Value, NumUnits: units.Value})
	}
	return units, f["num_units"].Variable
}

func (d *decoder) bindings(n *yamltree.Node) map[string]Field[string] {
	var bindings map[string]Field[string]
	for _, entry := range d.entries(n, "bindings") {
		space := parseField(d, entry.Value, diag.SpaceField, validated(names.IsValidSpace))
		if space.Stated || entry.Value.IsEmpty() {
			put(&bindings, entry.Key, Stated(space.Value, entry.SetAt()))
		}
	}
	return bindings
}

// directives decodes storage or devices, whose names follow one rule.
func directives[T any](d *decoder, entries []yamltree.Entry, field diag.BundleField, parse func(string) (T, error)) map[string]Field[T] {
	var values map[string]Field[T]
	for _, entry := range entries {
		directive := parseField(d, entry.Value, field, parse)
		if !names.IsValidStorage(entry.Key + "/0") {
			d.problems.Error(entry.At, diag.InvalidDirectiveName{Field: field, Name: diag.Excerpt(entry.Key)})
		} else if directive.Stated {
			put(&values, entry.Key, Stated(directive.Value, entry.SetAt()))
		}
	}
	return values
}

func (d *decoder) resources(application string, n *yamltree.Node) map[string]Resource {
	var resources map[string]Resource
	for _, entry := range d.entries(n, "resources") {
		var text string
		if d.checkKind(entry.Value, yamltree.Scalar, diag.BundleValue{Field: diag.ResourceField, Key: diag.Excerpt(entry.Key)}) {
			text = strings.TrimSpace(entry.Value.Text)
		}
		if entry.Key == "" {
			d.problems.Error(entry.At, diag.UnnamedResource{})
		} else if revision, err := strconv.Atoi(text); err == nil {
			put(&resources, entry.Key, Resource{At: entry.SetAt(), Revision: revision})
		} else if text != "" {
			resource := Resource{At: entry.SetAt(), Source: text, Path: d.resourcePath(text, entry.Value.Origin)}
			if d.skipMissing && resource.isMissingFile() {
				d.bundle.Skipped = append(d.bundle.Skipped, Skipped{Application: application, Resource: entry.Key, Source: text})
				continue
			}
			put(&resources, entry.Key, resource)
		}
	}
	return resources
}

// isMissingFile is false for any source that could name an image.
func (r Resource) isMissingFile() bool {
	_, err := os.Stat(r.Path)
	return r.Path != "" && errors.Is(err, fs.ErrNotExist) && (strings.HasPrefix(r.Source, ".") || filepath.IsAbs(r.Source))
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
