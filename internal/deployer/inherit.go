package deployer

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// lineage finds a target's ancestors.
type lineage struct {
	targets  map[string][]layer
	problems diag.List
	// order has the strongest first: a child, then its first parent with all of
	// that one's ancestors, then its second parent.
	order []string
	// path leads from the target to the one being visited.
	path         []string
	seen, onPath map[string]bool
}

// layersOf returns all that a target is made of, the weakest first. An ancestor
// that is reached twice counts once, where it is strongest.
func (c *config) layersOf(target string) ([]layer, diag.List) {
	l := lineage{targets: c.targets, seen: map[string]bool{}, onPath: map[string]bool{}}
	if !l.visit(target) {
		return nil, l.problems
	}
	var layers []layer
	for _, name := range slices.Backward(l.order) {
		layers = append(layers, c.targets[name]...)
	}
	return layers, nil
}

// visit stops at the first fault, since nothing can be checked without a parent.
func (l *lineage) visit(name string) bool {
	l.order, l.path = append(l.order, name), append(l.path, name)
	l.seen[name], l.onPath[name] = true, true
	for _, n := range l.parents(name) {
		switch parent := n.Text; {
		case n.Kind != yamltree.Scalar:
			l.problems.Errorf(n.At, "inherits must be a target's name or a list of names")
			return false
		case l.targets[parent] == nil:
			problem := l.problems.Errorf(n.At, "target %.80q inherits %.80q, which no file defines", name, parent)
			problem.Hintf("add the file that has it with --overlay or include-config")
			if near, ok := l.nearest(parent); ok {
				problem.Hintf("did you mean %q? Otherwise %s", near, problem.Hint)
			}
			return false
		case l.onPath[parent]:
			cycle := slices.Concat(l.path[slices.Index(l.path, parent):], []string{parent})
			l.problems.Errorf(n.At, "targets inherit in a cycle: %.400s", strings.Join(cycle, " -> "))
			return false
		case !l.seen[parent] && !l.visit(parent):
			return false
		}
	}
	l.path, l.onPath[name] = l.path[:len(l.path)-1], false
	return true
}

// parents returns what the last file to say so has a target inherit.
func (l *lineage) parents(name string) []*yamltree.Node {
	for _, part := range slices.Backward(l.targets[name]) {
		if inherits := part.Value.Get("inherits"); inherits != nil {
			return list(inherits)
		}
	}
	return nil
}

// nearest returns the target that a parent's name may be a slip for.
func (l *lineage) nearest(parent string) (string, bool) {
	// Comparing takes time in proportion to the product of the two lengths.
	const longest = 80
	candidates := slices.DeleteFunc(natural.Keys(l.targets), func(name string) bool { return l.onPath[name] || len(name) > longest })
	if len(parent) > longest {
		return "", false
	}
	return diag.Nearest(parent, candidates)
}
