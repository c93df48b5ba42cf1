package render

import (
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (r *renderer) modelSettings(top section) {
	settings := r.bundle.Model
	setAll(top.in("model-config"), settings.Config, r.setting)
	top.set("model-constraints", textField(r, settings.Constraints, constraints.Value.String))
	for name, pool := range natural.All(settings.Pools) {
		s := top.in("storage-pools").in(name)
		s.set(storage.ProviderKey, r.stringField(pool.Provider))
		setAll(s, pool.Attributes, r.setting)
	}
}

// setting leaves a boolean or a number quoted or not, as it was written.
func (r *renderer) setting(text bundle.Text) *yaml.Node {
	if text.Bare && looksTyped(text.Content.Reveal()) {
		return r.withOrigin(text.At, bareNode(text.Content.Reveal()))
	}
	return r.userText(text)
}

func warnOfModelSettings(b *bundle.Bundle) diag.List {
	var sections []string
	if len(b.Model.Config) > 0 {
		sections = append(sections, "model-config")
	}
	if b.Model.Constraints.Stated {
		sections = append(sections, "model-constraints")
	}
	if len(b.Model.Pools) > 0 {
		sections = append(sections, "storage-pools")
	}
	var problems diag.List
	if len(sections) > 0 {
		problems.Warn(diag.Pos{}, diag.JujuRefusesModelSettings{Sections: sections})
	}
	return problems
}
