package deployer

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// ancestry finds a target's ancestors.
type ancestry struct {
	targets  map[string][]layer
	problems diag.List
	// order has the strongest first: a child, then its first parent with all of
	// that one's ancestors, then its second parent.
	order []string
	// path leads from the target to the one being visited.
	path         []string
	seen, onPath map[string]bool
	// inheritedBy holds the overlay that added the link to an ancestor.
	inheritedBy map[string]*bundle.Overlay
}

// layersOf returns all that a target is made of, the weakest first. An ancestor
// that is reached twice counts once, where it is strongest.
func (c *Config) layersOf(target string) ([]layer, diag.List) {
	a := ancestry{targets: c.targets, seen: map[string]bool{}, onPath: map[string]bool{}, inheritedBy: map[string]*bundle.Overlay{}}
	if !a.visit(target) {
		return nil, a.problems
	}
	var layers []layer
	for _, name := range slices.Backward(a.order) {
		for _, part := range c.targets[name] {
			part.overlay = cmp.Or(part.overlay, a.inheritedBy[name])
			layers = append(layers, part)
		}
	}
	return layers, nil
}

// visit stops at the first fault, since nothing can be checked without a parent.
func (a *ancestry) visit(name string) bool {
	a.order = append(a.order, name)
	a.path = append(a.path, name)
	a.seen[name], a.onPath[name] = true, true
	parents, addedBy := a.parents(name)
	for _, n := range parents {
		parent := n.Text
		if !a.checkParent(name, n) {
			return false
		}
		if a.seen[parent] {
			continue
		}
		a.inheritedBy[parent] = cmp.Or(addedBy[parent], a.inheritedBy[name])
		if !a.visit(parent) {
			return false
		}
	}
	a.path = a.path[:len(a.path)-1]
	a.onPath[name] = false
	return true
}

// parents returns a target's last "inherits", and for each parent the overlay that
// first named it. That is nil if no overlay was needed, or if the whole target
// comes from overlays, since its parents are then the bundle that they build on.
func (a *ancestry) parents(name string) (parents []*yamltree.Node, addedBy map[string]*bundle.Overlay) {
	layers := a.targets[name]
	addedBy = map[string]*bundle.Overlay{}
	for _, part := range layers {
		inherits := part.Value.Get("inherits")
		if inherits == nil {
			continue
		}
		parents = inherits.List()
		for _, parent := range parents {
			if _, named := addedBy[parent.Text]; !named && layers[0].overlay == nil {
				addedBy[parent.Text] = part.overlay
			}
		}
	}
	return parents, addedBy
}

// checkParent reports an entry of "inherits" that cannot be followed.
func (a *ancestry) checkParent(child string, n *yamltree.Node) bool {
	parent := n.Text
	switch {
	case n.Kind != yamltree.Scalar:
		a.problems.Error(n.At, diag.InheritsNotName{})
	case a.targets[parent] == nil:
		a.problems.Error(n.At, diag.UnknownParentTarget{Target: child, Parent: parent, Nearest: a.nearest(parent)})
	case a.onPath[parent]:
		cycle := slices.Concat(a.path[slices.Index(a.path, parent):], []string{parent})
		a.problems.Error(n.At, diag.InheritanceCycle{Targets: cycle})
	default:
		return true
	}
	return false
}

// nearest returns the target that a parent's name may be a misspelling of, or "".
func (a *ancestry) nearest(parent string) string {
	// Comparing takes time in proportion to the product of the two lengths.
	const longest = 80
	if len(parent) > longest {
		return ""
	}
	var candidates []string
	for name := range a.targets {
		if !a.onPath[name] && len(name) <= longest {
			candidates = append(candidates, name)
		}
	}
	name, _ := diag.Nearest(parent, candidates)
	return name
}
