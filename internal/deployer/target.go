package deployer

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

var (
	// sharedKeys mean in a target what they mean in a bundle.
	sharedKeys   = []string{"default-base", "description", "machines", "saas", "series"}
	targetKeys   = slices.Concat(sharedKeys, []string{"applications", "inherits", "overrides", "relations", "services"})
	targetSchema = bundle.NewSchema("target", targetKeys...)
)

// translator turns one target into a bundle's tree. Its methods report what is
// wrong and carry on without it. A fault that a bundle could have too is passed
// on as written, for bundle.Decode to report.
type translator struct {
	*config
	opts     Options
	problems diag.List
	// said holds the messages that are given only once.
	said map[string]bool

	// series is the target's own, and may be nil.
	series *yamltree.Node
	// overlaid holds what the overlays in the bundle format say of each service.
	overlaid map[string][]*yamltree.Node
	// removed names the services that a null takes away.
	removed map[string]bool
	// ifPrincipal and charmless are those of bundle.Tree.
	ifPrincipal, charmless map[string]bool
	// fromCharmhub are the bare charm names that have no checkout.
	fromCharmhub []*yamltree.Node
}

func newTranslator(c *config, opts Options) *translator {
	t := &translator{
		config:      c,
		opts:        opts,
		said:        map[string]bool{},
		overlaid:    map[string][]*yamltree.Node{},
		removed:     map[string]bool{},
		ifPrincipal: map[string]bool{},
		charmless:   map[string]bool{},
	}
	for _, overlay := range c.overlays {
		for _, entry := range slices.Concat(entries(overlay.Get("services")), entries(overlay.Get("applications"))) {
			t.overlaid[entry.Key] = append(t.overlaid[entry.Key], entry.Value)
		}
	}
	return t
}

// translate returns the tree of the chosen target, unless there is none or its
// ancestry is broken.
func (t *translator) translate(file string) (bundle.Tree, bool) {
	name, ok := t.choose(diag.Pos{File: file})
	if !ok {
		return bundle.Tree{}, false
	}
	layers, problems := t.layersOf(name)
	if t.problems = append(t.problems, problems...); layers == nil {
		return bundle.Tree{}, false
	}
	t.checkOverlaysUsed(name, layers)

	stacks := t.stack(layers)
	document := fields{}
	for _, key := range sharedKeys {
		document[key] = merge(stacks[key])
	}
	own := layers[len(layers)-1]
	root := &yamltree.Node{At: own.At, Origin: own.Value.Origin}
	t.series = document["series"]
	document["applications"] = t.services(stacks["services"])
	document["relations"] = root.WithItems(t.relations(stacks["relations"])...)
	t.noteCharmhub()
	return bundle.Tree{
		Documents:   []*yamltree.Node{document.mapping(root)},
		Overrides:   t.findIncludes(merge(stacks["overrides"])),
		InModel:     document["machines"].IsEmpty(),
		IfPrincipal: t.ifPrincipal,
		Charmless:   t.charmless,
	}, true
}

func (t *translator) choose(file diag.Pos) (string, bool) {
	names, wanted := natural.Keys(t.targets), t.opts.Target
	switch {
	case len(names) == 0:
		t.problems.Errorf(file, "the file has no named targets")
	case wanted == "" && len(names) == 1:
		return names[0], true
	case wanted == "":
		t.problems.Errorf(file, "there are %d targets: %s", len(names), diag.Join(names)).
			Hintf("choose one with --target; render --list-targets prints them all")
	case t.targets[wanted] == nil:
		t.problems.Errorf(targetFlag, "no target is named %q", wanted).Suggest(wanted, names)
	default:
		return wanted, true
	}
	return "", false
}

// checkOverlaysUsed catches a misspelt target in an overlay, which would
// otherwise be a new target that nothing uses.
func (t *translator) checkOverlaysUsed(target string, layers []layer) {
	handled := map[string]bool{"": true}
	for _, part := range layers {
		handled[part.overlay] = true
	}
	for _, parts := range natural.All(t.targets) {
		for _, part := range parts {
			if !handled[part.overlay] {
				handled[part.overlay] = true
				t.problems.Warnf(part.At, "no target in overlay %s is %.80q or one that it inherits, so they change nothing", part.overlay, target)
			}
		}
	}
}

// stack returns the values that the layers give each key, the weakest first.
func (t *translator) stack(layers []layer) map[string][]*yamltree.Node {
	stacks := map[string][]*yamltree.Node{}
	for _, part := range layers {
		for key, value := range natural.All(t.fields(part.Value, targetSchema)) {
			if key == "applications" {
				key = "services"
			}
			stacks[key] = append(stacks[key], value)
		}
	}
	return stacks
}

// fields are the values of a mapping's known keys. A nil one is absent.
type fields map[string]*yamltree.Node

// fields returns the known keys of a mapping, and reports the others.
func (t *translator) fields(n *yamltree.Node, schema bundle.Schema) fields {
	known, problems := schema.Fields(n, t.opts.Lenient)
	for _, problem := range problems {
		if problem.Severity == diag.Error || t.first(problem.Message) {
			t.problems = append(t.problems, problem)
		}
	}
	return known
}

// mapping returns the fields as a node in the place of n.
func (f fields) mapping(n *yamltree.Node) *yamltree.Node {
	var entries []yamltree.Entry
	for key, value := range natural.All(f) {
		if value != nil {
			entries = append(entries, yamltree.Entry{Key: key, At: value.At, Value: value})
		}
	}
	return n.With(entries)
}

// first reports whether a message is new, and remembers it.
func (t *translator) first(message string) bool {
	said := t.said[message]
	t.said[message] = true
	return !said
}

// noteOnce adds a note only where it first applies.
func (t *translator) noteOnce(at diag.Pos, message string) {
	if t.first(message) {
		t.problems.Notef(at, "%s", message)
	}
}
