package yamltree

import (
	"iter"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// builder turns the library's nodes for one file into Nodes.
type builder struct {
	*Parser
	file   string
	origin Origin
	// skipped counts the lines of the prelude.
	skipped      int
	replacements map[*yaml.Node]*Node
	// defined counts the anchors met so far.
	defined int
}

func (b *builder) documents(roots []*yaml.Node) ([]*Node, *diag.Problem) {
	if b.anchors == nil {
		b.anchors = map[string]anchored{}
	}
	var documents []*Node
	for _, root := range roots {
		b.replacements = b.findVariables(root)
		document, problem := b.build(root, 0)
		if problem != nil {
			return nil, problem
		}
		if !document.IsNull() {
			documents = append(documents, document)
		}
	}
	return documents, nil
}

func (b *builder) at(y *yaml.Node) diag.Pos {
	return diag.Pos{File: b.file, Line: y.Line - b.skipped}
}

func (b *builder) build(y *yaml.Node, depth int) (*Node, *diag.Problem) {
	if y.Kind == yaml.AliasNode {
		target, ok := b.anchors[y.Value]
		if !ok {
			return nil, refuse(b.at(y), "", "the alias refers to a value that contains it")
		}
		return target.node, b.spend(y, target.size)
	}
	// Until its value is complete, an anchor means nothing.
	delete(b.anchors, y.Anchor)
	before := b.spent
	node, problem := b.value(y, depth)
	if problem != nil || y.Anchor == "" {
		return node, problem
	}
	if replacement, ok := b.replacements[y]; ok {
		if node, problem = b.replace(y, replacement); problem != nil {
			return nil, problem
		}
	}
	b.defined++
	b.anchors[y.Anchor] = anchored{node, size{b.spent.values - before.values, b.spent.bytes - before.bytes}}
	return node, nil
}

// replace returns a variable's new value: text in place of a scalar, and YAML
// in place of a list or a mapping.
func (b *builder) replace(y *yaml.Node, replacement *Node) (*Node, *diag.Problem) {
	if y.Kind == yaml.ScalarNode {
		return replacement, b.spend(y, size{bytes: len(replacement.Text)})
	}
	var own Parser
	documents, problem := own.Parse(replacement.At.File, []byte(replacement.Text), replacement.Origin)
	if problem != nil {
		return nil, problem
	}
	if len(documents) == 0 {
		return &Node{At: replacement.At}, nil
	}
	return documents[0], b.spend(y, own.spent)
}

func (b *builder) spend(y *yaml.Node, s size) *diag.Problem {
	b.spent.values += s.values
	b.spent.bytes += s.bytes
	if b.spent.values > MaxValues || b.spent.bytes > MaxText {
		return refuse(b.at(y), "", "with its aliases expanded, the bundle passes the limit of %d values or %d MiB",
			MaxValues, MaxText>>20)
	}
	return nil
}

func (b *builder) value(y *yaml.Node, depth int) (*Node, *diag.Problem) {
	node := &Node{At: b.at(y), Origin: b.origin}
	if depth > MaxDepth {
		return nil, tooDeep(node.At)
	}
	if !strings.HasPrefix(y.ShortTag(), "!!") {
		return nil, refuse(node.At, "quote a value that starts with !", "the value has a YAML tag, which bundles do not use")
	}
	if problem := b.spend(y, size{1, len(y.Value)}); problem != nil {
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

func fillScalar(node *Node, y *yaml.Node) *diag.Problem {
	node.Kind, node.Text, node.Bare = Scalar, y.Value, y.Style == 0
	switch y.ShortTag() {
	case "!!null":
		node.Kind = Null
	case "!!bool", "!!int", "!!float":
		node.Bare = true
	case "!!binary":
		if y.Decode(&node.Text) != nil {
			return refuse(node.At, "", "the !!binary value is not valid base64")
		}
	}
	return nil
}

func (b *builder) fillList(node *Node, y *yaml.Node, depth int) *diag.Problem {
	node.Kind = List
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
			b.Duplicates = append(b.Duplicates, Duplicate{First: node.Entries[i], Last: entry})
			node.Entries[i] = entry
		} else {
			index[entry.Key] = len(node.Entries)
			node.Entries = append(node.Entries, entry)
		}
	}
	// Of several merge keys the last wins, as it does in Juju.
	for _, value := range slices.Backward(merged) {
		if problem := mergeInto(node, index, value); problem != nil {
			return problem
		}
	}
	return nil
}

// mergeInto adds the keys that node lacks from the value of a merge key.
func mergeInto(node *Node, index map[string]int, value *Node) *diag.Problem {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Items
	}
	for _, source := range sources {
		if source.Kind != Mapping && source.Kind != Null {
			return refuse(node.At, "", "the merge key << needs a mapping, not %s", source.Kind)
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
		return Entry{}, refuse(b.at(k), "fill in a {{ template }} first, or quote it", "a key cannot be %s", key.Kind)
	}
	if strings.ContainsFunc(key.Text, invisible) {
		return Entry{}, refuse(b.at(k), "type the line again, with plain spaces",
			"the key holds a non-breaking space or an invisible character")
	}
	defined := b.defined
	value, problem := b.build(v, depth)
	return Entry{Key: key.Text, At: b.at(k), Value: value, Anchored: v.Anchor != "", HoldsAnchor: b.defined > defined}, problem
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
