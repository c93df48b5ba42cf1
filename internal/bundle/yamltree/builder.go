package yamltree

import (
	"iter"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// builder turns the library's nodes for one file into Nodes.
type builder struct {
	parser       *Parser
	file         string
	origin       Origin
	preludeLines int
	// variables holds those of the current document, by the node of their value.
	variables map[*yaml.Node]variable
	// anchorCount is the number of anchors defined so far.
	anchorCount int
	// deepest is the greatest depth within the value that is being built.
	deepest int
}

func (b *builder) documents(roots []*yaml.Node) ([]*Node, *diag.Problem) {
	if b.parser.anchors == nil {
		b.parser.anchors = map[string]anchored{}
	}
	var documents []*Node
	for _, root := range roots {
		b.variables = b.parser.findVariables(root)
		document, problem := b.build(root, 0)
		if problem != nil {
			return nil, problem
		}
		if !document.IsNull() {
			b.parser.declareVariables(document)
			documents = append(documents, document)
		}
	}
	return documents, nil
}

func (b *builder) at(y *yaml.Node) diag.Pos {
	return diag.Pos{File: b.file, Line: y.Line - b.preludeLines}
}

// build returns the node for a value or an alias, and defines the value's anchor.
func (b *builder) build(y *yaml.Node, depth int) (*Node, *diag.Problem) {
	if y.Kind == yaml.AliasNode {
		return b.alias(y, depth)
	}
	// An anchor cannot be used until its value is complete.
	delete(b.parser.anchors, y.Anchor)
	before, deepestBefore := b.parser.used, b.deepest
	b.deepest = depth
	node, problem := b.value(y, depth)
	height := b.deepest - depth
	b.deepest = max(b.deepest, deepestBefore)
	if v, isVariable := b.variables[y]; isVariable && problem == nil {
		node, problem = b.variableValue(v, y, node)
	}
	if problem != nil || y.Anchor == "" {
		return node, problem
	}
	if node.Kind == Scalar && sensitive.IsSecretName(y.Anchor) {
		node.Secret = true
	}
	// An anchor of the same name within the value was written later, and so stands.
	if _, within := b.parser.anchors[y.Anchor]; !within {
		after := b.parser.used
		b.parser.anchors[y.Anchor] = anchored{node, size{after.values - before.values, after.bytes - before.bytes}, height}
	}
	b.anchorCount++
	return node, nil
}

// alias returns the node of an anchor, which counts towards the limits again.
func (b *builder) alias(y *yaml.Node, depth int) (*Node, *diag.Problem) {
	target, ok := b.parser.anchors[y.Value]
	switch {
	case !ok:
		return nil, refuse(b.at(y), diag.YAMLRecursiveAlias{})
	case depth+target.height > MaxDepth:
		return nil, refuse(b.at(y), diag.YAMLTooDeep{Max: MaxDepth})
	}
	b.deepest = max(b.deepest, depth+target.height)
	b.parser.aliased = true
	return target.node, b.count(y, target.size)
}

// count adds a value's size to the total, and refuses a total past the limits.
func (b *builder) count(y *yaml.Node, s size) *diag.Problem {
	used := &b.parser.used
	used.values += s.values
	used.bytes += s.bytes
	switch {
	case used.values > MaxValues:
		return refuse(b.at(y), diag.YAMLPastLimit{MaxValues: MaxValues, Aliased: b.parser.aliased})
	case used.bytes > MaxText:
		return refuse(b.at(y), diag.YAMLPastLimit{MaxMiB: MaxText >> 20, Aliased: b.parser.aliased})
	}
	return nil
}

func (b *builder) value(y *yaml.Node, depth int) (*Node, *diag.Problem) {
	node := &Node{At: b.at(y), Origin: b.origin}
	if depth > MaxDepth {
		return nil, refuse(node.At, diag.YAMLTooDeep{Max: MaxDepth})
	}
	if !isKnownTag(y.ShortTag()) {
		return nil, refuse(node.At, diag.YAMLCustomTag{})
	}
	if problem := b.count(y, size{1, len(y.Value)}); problem != nil {
		return nil, problem
	}
	switch y.Kind {
	case yaml.MappingNode:
		return node, b.fillMapping(node, y, depth+1)
	case yaml.SequenceNode:
		return node, b.fillList(node, y, depth+1)
	default:
		return node, fillScalar(node, y)
	}
}

// isKnownTag accepts YAML's own tags, and those that Python's tools write.
func isKnownTag(tag string) bool {
	switch tag {
	case "!!binary", "!!bool", "!!float", "!!int", "!!map", "!!merge", "!!null",
		"!!omap", "!!pairs", "!!seq", "!!set", "!!str", "!!timestamp", "!!value":
		return true
	}
	return strings.HasPrefix(tag, "!!python/")
}

func fillScalar(node *Node, y *yaml.Node) *diag.Problem {
	node.Kind, node.Text, node.Bare = Scalar, y.Value, y.Style == 0
	switch y.ShortTag() {
	case "!!null":
		node.Kind = Null
	case "!!bool", "!!int", "!!float":
		node.Bare = true
	case "!!binary":
		if y.Decode(&node.Text) != nil {
			return refuse(node.At, diag.YAMLInvalidBinary{})
		}
	}
	return nil
}

func (b *builder) fillList(node *Node, y *yaml.Node, depth int) *diag.Problem {
	node.Kind = List
	node.Items = make([]*Node, 0, len(y.Content))
	for _, content := range y.Content {
		item, problem := b.build(content, depth)
		if problem != nil {
			return problem
		}
		node.Items = append(node.Items, item)
	}
	return nil
}

func (b *builder) fillMapping(node *Node, y *yaml.Node, depth int) *diag.Problem {
	node.Kind = Mapping
	node.Entries = make([]Entry, 0, len(y.Content)/2)
	index := map[string]int{}
	var merged []*Node
	for key, value := range pairs(y) {
		entry, problem := b.entry(key, value, depth)
		if problem != nil {
			return problem
		}
		if key.ShortTag() == "!!merge" {
			merged = append(merged, entry.Value)
		} else if i, ok := index[entry.Key]; ok {
			b.parser.duplicates = append(b.parser.duplicates, repeat{first: node.Entries[i], last: entry})
			node.Entries[i] = entry
		} else {
			index[entry.Key] = len(node.Entries)
			node.Entries = append(node.Entries, entry)
		}
	}
	// Of several merge keys the last wins, as it does in Juju.
	for _, value := range slices.Backward(merged) {
		if problem := b.mergeInto(node, index, value); problem != nil {
			return problem
		}
	}
	return nil
}

// mergeInto adds the keys that node lacks from the value of a merge key.
func (b *builder) mergeInto(node *Node, index map[string]int, value *Node) *diag.Problem {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Items
	}
	for _, source := range sources {
		if source.Kind != Mapping && source.Kind != Null {
			return refuse(node.At, diag.YAMLMergeNotMapping{Got: source.Kind.Shape()})
		}
		b.parser.merged += 2 * len(source.Entries)
		if b.parser.merged > MaxValues {
			return refuse(node.At, diag.YAMLMergesTooMuch{Max: MaxValues})
		}
		for _, entry := range source.Entries {
			if _, ok := index[entry.Key]; !ok {
				index[entry.Key] = len(node.Entries)
				node.Entries = append(node.Entries, entry)
			}
		}
	}
	return nil
}

func (b *builder) entry(k, v *yaml.Node, depth int) (Entry, *diag.Problem) {
	key, problem := b.build(k, depth)
	if problem != nil {
		return Entry{}, problem
	}
	if key.Kind == List || key.Kind == Mapping {
		return Entry{}, refuse(b.at(k), diag.YAMLKeyNotScalar{Got: key.Kind.Shape()})
	}
	if strings.ContainsFunc(key.Text, isInvisible) {
		return Entry{}, refuse(b.at(k), diag.YAMLInvisibleInKey{})
	}
	anchorsBefore := b.anchorCount
	value, problem := b.build(v, depth)
	if problem != nil {
		return Entry{}, problem
	}
	entry := Entry{Key: key.Text, At: b.at(k), Value: value, Anchored: v.Anchor != "", HoldsAnchor: b.anchorCount > anchorsBefore}
	if entry.Anchored && value.Kind == Scalar && sensitive.IsSecretName(entry.Key) {
		value.Secret = true
	}
	return entry, nil
}

// pairs walks the keys and values of y, if it is a mapping.
func pairs(y *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; y.Kind == yaml.MappingNode && i+1 < len(y.Content); i += 2 {
			if !yield(y.Content[i], y.Content[i+1]) {
				return
			}
		}
	}
}
