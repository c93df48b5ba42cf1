package object

import "strings"

// Setting names one value of the model's own: a key of its config, its constraints,
// or an attribute of a storage pool.
type Setting struct {
	Of Object `json:"of"`
	// Attribute is empty for any but a pool's.
	Attribute string `json:"attribute,omitempty"`
}

// ModelConfig names a key of the model's config.
func ModelConfig(key string) Setting { return Setting{Of: Object{Kind: KindModelConfig, Name: key}} }

// ModelConstraints names the model's constraints.
func ModelConstraints() Setting { return Setting{Of: Object{Kind: KindModelConstraints}} }

// Pool names a storage pool.
func Pool(name string) Object { return Object{Kind: KindPool, Name: name} }

// PoolSetting names an attribute of a storage pool.
func PoolSetting(pool, attribute string) Setting {
	return Setting{Of: Pool(pool), Attribute: attribute}
}

// String returns words such as "model-config default-space" or "storage-pool fast tags".
func (s Setting) String() string {
	return strings.TrimSpace(s.Of.String() + " " + s.Attribute)
}
