package bundle

import (
	"errors"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

// kubernetes is a bundle's type and, in old bundles, a series.
const kubernetes = "kubernetes"

// decodeHeader decodes the top-level keys that hold a single value.
func (d *decoder) decodeHeader() {
	header := d.draft.header
	d.bundle.Name = d.text(header["name"], "name")
	d.bundle.Description = d.text(header["description"], "description")
	d.bundle.Kubernetes = parseField(d, header["bundle"], diag.BundleTypeField, func(text string) (bool, error) {
		if text != kubernetes {
			return false, errors.New(`the only type is "kubernetes", and a machine bundle has none`)
		}
		return true, nil
	})
	if series := header["series"]; series != nil && series.Text == kubernetes {
		d.bundle.Kubernetes = d.bundle.Kubernetes.Or(Stated(true, series.At))
	}
	d.bundle.DefaultBase = d.base(header["default-base"], header["series"])
	if !d.keepBases {
		d.bundle.DefaultBase = d.bundle.DefaultBase.Or(d.forcedBase)
	}
}

// base returns the base that either or both of its spellings state.
func (d *decoder) base(baseNode, seriesNode *yamltree.Node) Field[base.Base] {
	if d.forcedBase.Stated && (!baseNode.IsEmpty() || !seriesNode.IsEmpty()) {
		if !d.keepBases || !isInService(baseNode, seriesNode) {
			return d.forcedBase
		}
	}
	stated, series := parseField(d, baseNode, "base", base.ParseStated), d.series(seriesNode)
	if stated.Stated && series.Stated && !stated.Value.IsCompatible(series.Value) {
		d.problems.Error(series.At, diag.SeriesContradictsBase{
			Series: seriesNode.Text, SeriesBase: series.Value.DisplayString(), Base: stated.Value.DisplayString(),
		})
	}
	return stated.Or(series)
}

// isInService reports whether a base, or else a series, is one that Juju still deploys.
func isInService(baseNode, seriesNode *yamltree.Node) bool {
	parse, n := base.ParseStated, baseNode
	if n.IsEmpty() {
		parse, n = base.GetBaseFromSeries, seriesNode
	}
	stated, err := parse(strings.TrimSpace(n.Text))
	return n.Text == kubernetes || (err == nil && !stated.IsRetired())
}

func (d *decoder) series(n *yamltree.Node) Field[base.Base] {
	name := strings.TrimSpace(d.text(n, "series"))
	if name == "" || name == kubernetes {
		return Field[base.Base]{}
	}
	value, err := base.GetBaseFromSeries(name)
	if err != nil {
		d.problems.Error(n.At, diag.UnknownSeries{Series: diag.Excerpt(name)})
		return Field[base.Base]{}
	}
	if !d.seriesNoted {
		d.seriesNoted = true
		d.problems.Note(n.At, diag.SeriesReadAsBase{Series: name, Base: value.DisplayString()})
	}
	return Stated(value, n.At)
}
