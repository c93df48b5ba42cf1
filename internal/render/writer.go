package render

import (
	"bytes"
	"errors"
	"slices"

	"gopkg.in/yaml.v3"
)

// batchSize is how many values are encoded at a time. The encoder holds about a
// kilobyte for each until it is closed, which is too much for a large bundle.
const batchSize = 500

// writer writes block-style YAML, one value after another.
//
// It gathers values in a tree, and encodes that when it is full. It then cuts the
// tree down to the path of its last value, so that later values are indented as
// before. The text of that path has been written already, and is skipped.
type writer struct {
	text bytes.Buffer
	err  error

	tree *yaml.Node
	// pending counts the values in tree that are not in text yet, and skip is the
	// length of what comes before them when tree is encoded.
	pending, skip int
	// separator goes before the next text: it ends the previous document.
	separator string
	// unstyled are the strings among the pending values and their keys.
	unstyled []*yaml.Node
}

// section is the place of a mapping or a list. It is written only if it is given
// a value, and must be given all of its values before the next section is.
type section struct {
	writer *writer
	path   []string
}

// document ends the previous document, and returns the top of a new one.
func (w *writer) document() section {
	w.flush()
	w.tree, w.skip = &yaml.Node{}, 0
	if w.text.Len() > 0 {
		w.separator = "---\n"
	}
	return section{writer: w}
}

// finish returns all that was written.
func (w *writer) finish() ([]byte, error) {
	w.flush()
	return w.text.Bytes(), w.err
}

// in returns the section under a key.
func (s section) in(key string) section {
	return section{writer: s.writer, path: append(slices.Clip(s.path), key)}
}

// set adds a key to a mapping, unless value is nil.
func (s section) set(key string, value *yaml.Node) {
	if value != nil {
		s.add(yaml.MappingNode, s.writer.stringNode(key), value)
	}
}

// push adds an item to a list.
func (s section) push(item *yaml.Node) {
	s.add(yaml.SequenceNode, item)
}

func (s section) add(kind yaml.Kind, content ...*yaml.Node) {
	w, node := s.writer, s.writer.tree
	for _, key := range s.path {
		node.Kind = yaml.MappingNode
		if count := len(node.Content); count == 0 || node.Content[count-2].Value != key {
			node.Content = append(node.Content, w.stringNode(key), &yaml.Node{})
		}
		node = node.Content[len(node.Content)-1]
	}
	node.Kind = kind
	node.Content = append(node.Content, content...)
	w.pending++
	if w.pending >= batchSize {
		w.flush()
	}
}

func (w *writer) flush() {
	if w.pending == 0 || w.err != nil {
		return
	}
	setStyles(w.unstyled)
	w.unstyled = nil
	batch, err := encode(w.tree)
	if err != nil {
		w.err = err
		return
	}
	w.text.WriteString(w.separator)
	w.text.Write(batch[w.skip:])

	w.tree = lastPath(w.tree)
	written, err := encode(w.tree)
	w.pending, w.skip, w.separator, w.err = 0, len(written), "", err
}

// lastPath returns a tree with only the keys that lead to its last value, and a
// short value in place of that.
func lastPath(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.ScalarNode || n.Style == yaml.FlowStyle {
		return intNode(0)
	}
	last := len(n.Content) - 1
	var content []*yaml.Node
	if n.Kind == yaml.MappingNode {
		content = append(content, n.Content[last-1])
	}
	return &yaml.Node{Kind: n.Kind, Content: append(content, lastPath(n.Content[last]))}
}

func encode(n *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(n)
	err = errors.Join(err, encoder.Close())
	return text.Bytes(), err
}

// stringNode returns text that every reader takes for a string. It gets its style
// when its batch is written.
func (w *writer) stringNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	w.unstyled = append(w.unstyled, n)
	// Long text fills the batch sooner.
	w.pending += len(text) >> 10
	return n
}

// setStyles gives nodes the styles that the encoder chooses for Go strings. Those
// quote "no" and "1:30" for readers of YAML 1.1, such as Juju, which the encoder
// would not do for a node.
func setStyles(nodes []*yaml.Node) {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = n.Value
	}
	var list yaml.Node
	err := list.Encode(texts)
	readsBack := func(n, encoded *yaml.Node) bool { return encoded.Tag == "!!str" && encoded.Value == n.Value }
	switch {
	case err == nil && slices.EqualFunc(nodes, list.Content, readsBack):
		for i, n := range nodes {
			n.Style = list.Content[i].Style
		}
	case len(nodes) == 1:
		// The encoder gets some text wrong, such as lines that start with a tab.
		nodes[0].Style = yaml.DoubleQuotedStyle
	default:
		for one := range slices.Chunk(nodes, 1) {
			setStyles(one)
		}
	}
}
