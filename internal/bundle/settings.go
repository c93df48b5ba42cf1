package bundle

import (
	"maps"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// ModelSettings are the model's own.
type ModelSettings struct {
	Config      map[string]Text
	Constraints Field[constraints.Value]
	Pools       map[string]*Pool
}

// Pool is one entry of the storage-pools section.
type Pool struct {
	At         diag.Pos
	Provider   Field[string]
	Attributes map[string]Text
}

// Stated reports whether the bundle has any.
func (m ModelSettings) Stated() bool {
	return len(m.Config)+len(m.Pools) > 0 || m.Constraints.Stated
}

// Or returns m with all that only other states.
func (m ModelSettings) Or(other ModelSettings) ModelSettings {
	merged := ModelSettings{Config: over(m.Config, other.Config), Constraints: m.Constraints.Or(other.Constraints), Pools: over(m.Pools, other.Pools)}
	for name, own := range m.Pools {
		if theirs := other.Pools[name]; theirs != nil {
			merged.Pools[name] = &Pool{At: own.At, Provider: own.Provider, Attributes: over(own.Attributes, theirs.Attributes)}
		}
	}
	return merged
}

// over returns a new map with the entries of both, in which upper's beat lower's.
func over[V any](upper, lower map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, lower)
	maps.Copy(merged, upper)
	return merged
}

// Texts returns the config, and the attributes of each pool.
func (m ModelSettings) Texts() []map[string]Text {
	texts := []map[string]Text{m.Config}
	for _, pool := range m.Pools {
		texts = append(texts, pool.Attributes)
	}
	return texts
}

// settingsDraft is the three sections, as merged so far.
type settingsDraft struct {
	config, constraints *yamltree.Node
	pools               map[string]yamltree.Entry
}

func (d *decoder) mergeSettings(f fields) {
	draft := &d.draft.settings
	// The bundle's own null is kept, to be reported.
	drops := func(n *yamltree.Node) bool { return d.draft.overlaid && n.IsNull() }
	if config := f["model-config"]; len(d.entries(config, "model-config")) > 0 {
		draft.config = mergeEntries(draft.config, config, drops)
	}
	if stated := f["model-constraints"]; stated != nil {
		draft.constraints = stated
	}
	for _, pool := range d.entries(f["storage-pools"], "storage-pools") {
		if drops(pool.Value) {
			delete(draft.pools, pool.Key)
			continue
		}
		pool.Value = mergeEntries(draft.pools[pool.Key].Value, pool.Value, drops)
		put(&draft.pools, pool.Key, pool)
	}
}

func (d *decoder) decodeSettings() {
	draft, settings := d.draft.settings, &d.bundle.Model
	for _, entry := range draft.config.Pairs() {
		if text, ok := d.setting(entry, diag.ModelConfigField, object.ModelConfig(entry.Key)); ok {
			put(&settings.Config, entry.Key, text)
		}
	}
	settings.Constraints = d.constraints(draft.constraints)
	for name, entry := range natural.All(draft.pools) {
		if pool := d.pool(entry); pool != nil {
			put(&settings.Pools, name, pool)
		}
	}
}

func (d *decoder) pool(entry yamltree.Entry) *Pool {
	switch {
	case !storage.IsValidPool(entry.Key):
		d.problems.Error(entry.At, diag.InvalidPoolName{Pool: diag.Excerpt(entry.Key)})
		return nil
	case isMalformed(entry.Value):
		d.problems.Error(entry.At, diag.MalformedSection{Section: diag.PoolSection, Got: entry.Value.Kind.Shape()})
		return nil
	}
	pool := &Pool{At: entry.At}
	pool.Provider = parseField(d, entry.Value.Get(storage.ProviderKey), storage.ProviderKey, func(name string) (string, error) { return name, nil })
	if !pool.Provider.Stated {
		d.problems.Error(entry.At, diag.PoolWithoutProvider{Pool: entry.Key})
	}
	for _, attribute := range entry.Value.Without(storage.ProviderKey).Pairs() {
		id := object.PoolSetting(entry.Key, attribute.Key)
		if attribute.Key == "name" || attribute.Key == "type" {
			d.problems.Error(attribute.At, diag.ReservedPoolAttribute{Setting: id})
		} else if text, ok := d.setting(attribute, diag.PoolAttributeField, id); ok {
			put(&pool.Attributes, attribute.Key, text)
		}
	}
	return pool
}

// setting is userText for a value of the model's own. Nothing resets one, so it cannot be null.
func (d *decoder) setting(entry yamltree.Entry, field diag.BundleField, id object.Setting) (Text, bool) {
	what := diag.BundleValue{Field: field, Key: diag.Excerpt(entry.Key)}
	switch {
	case entry.Value.IsNull():
		d.problems.Error(entry.At, diag.SettingWithoutValue{Value: what})
		return Text{}, false
	case entry.Value.Kind != yamltree.Scalar:
		d.problems.Error(entry.At, diag.SettingNotText{Value: what, Got: entry.Value.Kind.Shape()})
		return Text{}, false
	}
	before := len(d.bundle.Skipped)
	text, ok := d.userText(entry, field)
	if len(d.bundle.Skipped) > before {
		d.bundle.Skipped[before].Setting = id
	}
	// A file or a block ends in a line end, which would spoil a URL or a password.
	if line := strings.TrimRight(text.Content.Reveal(), "\r\n"); !strings.Contains(line, "\n") && entry.Key != modelconfig.UserData {
		text.Content = text.Content.WithText(line)
	}
	return text, ok
}
