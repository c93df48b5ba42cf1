// Package yamltree reads YAML, within limits, into a tree whose nodes know
// their file and line. Aliases and merge keys are resolved, and scalars keep
// the text that was written.
package yamltree

import "github.com/juju-bundler/juju-bundler/internal/diag"

// Kind is the shape of a node.
type Kind int

// The shapes of a node.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// String describes the kind for a message.
func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// Node is one value. Aliases share the node of their anchor, so a node is
// never changed once it is built.
type Node struct {
	Kind Kind
	At   diag.Pos
	// Origin says where a relative path in the value leads.
	Origin Origin
	// Text is a scalar's contents.
	Text string
	// Bare marks a scalar written without quotes, which YAML may give a type.
	Bare  bool
	Items []*Node
	// Entries are in the order written, and their keys are distinct.
	Entries []Entry
}

// Entry is one key of a mapping, with its value.
type Entry struct {
	Key   string
	At    diag.Pos
	Value *Node
	// Anchored marks an entry that defines an anchor on its value, and
	// HoldsAnchor one that defines an anchor at any depth.
	Anchored, HoldsAnchor bool
}

// IsNull reports whether n is absent or was written with no value.
func (n *Node) IsNull() bool {
	return n == nil || n.Kind == Null
}

// IsEmpty reports whether n is absent, null, "", [] or {}.
func (n *Node) IsEmpty() bool {
	return n.IsNull() || (n.Text == "" && len(n.Items) == 0 && len(n.Entries) == 0)
}

// Get returns the value of a key, or nil if n has no such key.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, entry := range n.Entries {
		if entry.Key == key {
			return entry.Value
		}
	}
	return nil
}

// With returns a mapping that has n's position and the given entries.
func (n *Node) With(entries []Entry) *Node {
	return &Node{Kind: Mapping, At: n.At, Origin: n.Origin, Entries: entries}
}

// WithText returns a scalar that has n's position and the given text.
func (n *Node) WithText(text string) *Node {
	return &Node{Kind: Scalar, At: n.At, Origin: n.Origin, Text: text}
}

// WithItems returns a list that has n's position and the given items.
func (n *Node) WithItems(items ...*Node) *Node {
	return &Node{Kind: List, At: n.At, Origin: n.Origin, Items: items}
}

// Argument returns the node for a value typed on the command line. Its paths
// are relative to the working directory.
func Argument(flag, text string) *Node {
	return &Node{Kind: Scalar, At: diag.Pos{File: flag}, Text: text, Bare: text != ""}
}
