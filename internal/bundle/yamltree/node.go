// Package yamltree reads YAML or JSON, within limits, into a tree whose nodes
// know their file and line. Aliases and merge keys are resolved, and scalars
// keep the text that was written.
package yamltree

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
)

// Kind is the shape of a node.
type Kind int

// The shapes of a node.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// Shape returns the kind as a reason holds it.
func (k Kind) Shape() diag.YAMLShape {
	return [...]diag.YAMLShape{diag.YAMLNull, diag.YAMLScalar, diag.YAMLList, diag.YAMLMapping}[k]
}

// Node is one value. Aliases share the node of their anchor, so a node that
// a Parser has returned must not be changed.
type Node struct {
	Kind Kind
	At   diag.Pos
	// Origin says where a relative path in the value leads.
	Origin Origin
	// Text is a scalar's contents.
	Text string
	// Bare marks a scalar written without quotes, which YAML may give a type.
	Bare bool
	// Secret marks a value whose anchor or variable is named like a secret.
	Secret bool
	// Variable names the variable whose --var supplied the value, if one did.
	Variable string
	Items    []*Node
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

// Pairs returns the entries of a mapping, which may be absent.
func (n *Node) Pairs() []Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// List returns the items of a list. Any other value that is not empty counts as
// a list of one.
func (n *Node) List() []*Node {
	switch {
	case n.IsEmpty():
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// SetAt returns where an entry's value was set. That is the line of its key,
// which stays with the entry when the value is an alias, unless a --var supplied
// some of the value.
func (e Entry) SetAt() diag.Pos {
	return e.Value.SetAt(e.At)
}

// SetAt returns the --var that supplied some of n, or else written.
func (n *Node) SetAt(written diag.Pos) diag.Pos {
	at := written
	n.walk(func(part *Node) {
		if part.Variable != "" {
			at = diag.Pos{File: part.At.File}
		}
	})
	return at
}

// walk calls visit for n and for every node inside it.
func (n *Node) walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.Items {
		item.walk(visit)
	}
	for _, entry := range n.Entries {
		entry.Value.walk(visit)
	}
}

// equal reports whether two nodes hold the same text in the same shape.
func (n *Node) equal(other *Node) bool {
	sameEntry := func(a, b Entry) bool { return a.Key == b.Key && a.Value.equal(b.Value) }
	return n.Kind == other.Kind && n.Text == other.Text &&
		slices.EqualFunc(n.Items, other.Items, (*Node).equal) && slices.EqualFunc(n.Entries, other.Entries, sameEntry)
}

// With returns a mapping that has n's position and the given entries.
func (n *Node) With(entries []Entry) *Node {
	return &Node{Kind: Mapping, At: n.At, Origin: n.Origin, Entries: entries}
}

// Without returns a mapping that has all of n's entries but one.
func (n *Node) Without(key string) *Node {
	return n.With(filter.Keep(n.Entries, func(entry Entry) bool { return entry.Key != key }))
}

// Replacing returns a mapping that has n's entries, and the given value for one key.
func (n *Node) Replacing(key string, value *Node) *Node {
	return n.With(append(n.Without(key).Entries, Entry{Key: key, At: value.At, Value: value}))
}

// WithText returns a scalar that has n's position and the given text.
func (n *Node) WithText(text string) *Node {
	return &Node{Kind: Scalar, At: n.At, Origin: n.Origin, Text: text}
}

// WithItems returns a list that has n's position and the given items.
func (n *Node) WithItems(items ...*Node) *Node {
	return &Node{Kind: List, At: n.At, Origin: n.Origin, Variable: n.Variable, Items: items}
}

// Argument returns the node for a value typed on the command line. Its paths
// are relative to the working directory.
func Argument(flag, text string) *Node {
	return &Node{Kind: Scalar, At: diag.Pos{File: flag}, Text: text, Bare: text != ""}
}
