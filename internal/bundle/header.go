package bundle

import (
	"errors"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

// kubernetes is a bundle's type and, in old bundles, a series.
const kubernetes = "kubernetes"

// decodeHeader decodes the top-level keys that hold a single value.
func (d *decoder) decodeHeader() {
	header := d.draft.header
	d.bundle.Name = d.text(header["name"], "name")
	d.bundle.Description = d.text(header["description"], "description")
	d.bundle.Kubernetes = parseField(d, header["bundle"], "bundle type", func(text string) (bool, error) {
		if text != kubernetes {
			return false, errors.New(`the only type is "kubernetes", and a machine bundle has none`)
		}
		return true, nil
	})
	if series := header["series"]; series != nil && series.Text == kubernetes {
		d.bundle.Kubernetes = d.bundle.Kubernetes.Or(Stated(true, series.At))
	}
	d.bundle.DefaultBase = d.base(header["default-base"], header["series"]).Or(d.forcedBase)
}

// base returns the base that either or both of its spellings state.
func (d *decoder) base(baseNode, seriesNode *yamltree.Node) Field[base.Base] {
	if d.forcedBase.Stated && (!baseNode.IsEmpty() || !seriesNode.IsEmpty()) {
		return d.forcedBase
	}
	stated, series := parseField(d, baseNode, "base", base.ParseStated), d.series(seriesNode)
	if stated.Stated && series.Stated && !stated.Value.IsCompatible(series.Value) {
		d.problems.Errorf(series.At, "series %q is %s, but the base is %s",
			seriesNode.Text, series.Value.DisplayString(), stated.Value.DisplayString()).Hintf("remove the series")
	}
	return stated.Or(series)
}

func (d *decoder) series(n *yamltree.Node) Field[base.Base] {
	name := strings.TrimSpace(d.text(n, "series"))
	if name == "" || name == kubernetes {
		return Field[base.Base]{}
	}
	value, err := base.GetBaseFromSeries(name)
	if err != nil {
		d.problems.Errorf(n.At, "unknown series %.80q", name).
			Hintf("state a base such as ubuntu@24.04, or replace every series with --base")
		return Field[base.Base]{}
	}
	// The note is given for the first series only.
	const note = "each series is read as its base"
	if !d.reportedOnce[note] {
		d.reportedOnce[note] = true
		d.problems.Notef(n.At, "%s, such as %s for %q", note, value.DisplayString(), name)
	}
	return Stated(value, n.At)
}
