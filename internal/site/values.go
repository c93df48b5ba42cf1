package site

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// pairFlags take NAME=VALUE, so a site file may give them a mapping.
var pairFlags = []string{"device", "map-machines", "set", "storage", "var"}

// nameSeparators join the keys of nested mappings into one NAME, so that
// "set: {db: {port: 1}}" is "--set db.port=1".
var nameSeparators = map[string]string{"device": ":", "set": ".", "storage": ":"}

// StageSeparator joins the applications of one stage of --order, which a site
// file gives as a list within the list.
const StageSeparator = "+"

func (r *reader) setting(entry yamltree.Entry) Setting {
	flag, n := entry.Key, entry.Value
	s := Setting{Flag: flag, At: entry.At, Single: n.Kind == yamltree.Scalar}
	if n.Kind == yamltree.Mapping && slices.Contains(pairFlags, flag) {
		s.Values = r.pairs(flag, n)
		return s
	}
	for _, item := range n.List() {
		s.Values = append(s.Values, r.item(flag, item))
	}
	return s
}

// item returns a single value, or one item of a list.
func (r *reader) item(flag string, n *yamltree.Node) string {
	if flag != "order" || n.Kind != yamltree.List {
		return r.resolve(flag, r.scalar(flag, n))
	}
	var stage []string
	for _, application := range n.Items {
		stage = append(stage, r.scalar(flag, application))
	}
	return strings.Join(stage, StageSeparator)
}

// scalar returns the text of a value that must be a scalar.
func (r *reader) scalar(key string, n *yamltree.Node) string {
	if n.Kind != yamltree.Scalar {
		r.problems.Error(n.At, diag.SiteValueNotScalar{Key: key, Got: n.Kind.Shape()})
		return ""
	}
	return n.Text
}

// pairs returns NAME=VALUE for each entry of a mapping.
func (r *reader) pairs(flag string, mapping *yamltree.Node) []string {
	var values []string
	for _, entry := range mapping.Entries {
		separator, nests := nameSeparators[flag]
		switch {
		case nests && entry.Value.Kind == yamltree.Mapping:
			for _, inner := range entry.Value.Entries {
				values = append(values, entry.Key+separator+inner.Key+"="+r.pairValue(flag, inner.Value))
			}
		case flag == "map-machines" && (entry.Key == "auto" || entry.Key == "existing"):
			values = append(values, r.keyword(entry)...)
		default:
			values = append(values, entry.Key+"="+r.pairValue(flag, entry.Value))
		}
	}
	return values
}

// keyword returns the key of "auto: true", and nothing for "auto: false".
func (r *reader) keyword(entry yamltree.Entry) []string {
	on, ok := bundle.ParseBool(entry.Value.Text)
	if !ok {
		r.problems.Error(entry.At, diag.SiteValueNotBoolean{Key: entry.Key})
	}
	if !on {
		return nil
	}
	return []string{entry.Key}
}

// pairValue returns the VALUE of NAME=VALUE. Only that of --var may be YAML.
func (r *reader) pairValue(flag string, n *yamltree.Node) string {
	if flag != "var" || n.Kind == yamltree.Scalar || n.IsNull() {
		return r.resolveInclude(r.scalar(flag, n))
	}
	text, err := yaml.Marshal(r.yamlNode(n))
	if err != nil {
		r.problems.Error(n.At, diag.SiteVarUnwritable{Cause: err.Error()})
	}
	return string(text)
}

func (r *reader) yamlNode(n *yamltree.Node) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode}
	switch n.Kind {
	case yamltree.Null:
		y.Value = "null"
	case yamltree.Scalar:
		y.Value = r.resolveInclude(n.Text)
		if !n.Bare {
			y.Style = yaml.DoubleQuotedStyle
		}
	case yamltree.List:
		y.Kind = yaml.SequenceNode
		for _, item := range n.Items {
			y.Content = append(y.Content, r.yamlNode(item))
		}
	case yamltree.Mapping:
		y.Kind = yaml.MappingNode
		for _, entry := range n.Entries {
			y.Content = append(y.Content, r.yamlNode(n.WithText(entry.Key)), r.yamlNode(entry.Value))
		}
	}
	return y
}
