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
	targetSchema = bundle.NewSchema(diag.TargetSection, targetKeys...)
)

// translator turns one target into a bundle's tree. Its methods report a faulty
// value, leave it out, and go on. A fault that a bundle could have too is passed
// on as written, for bundle.Decode to report.
type translator struct {
	config   *Config
	opts     Options
	problems diag.List
	// reported holds the reasons that are given only once.
	reported diag.Seen
	// unsearchable holds the paths in the repository whose errors have been reported.
	unsearchable map[string]bool

	// series is the target's own, and may be nil.
	series *yamltree.Node
	// overlaid holds what the overlays in the bundle format say of each service.
	overlaid map[string][]*yamltree.Node
	// fetched holds what an overlay that a fetch wrote says of each service's charm.
	fetched map[string]fetchedCharm
	// removed names the services that a null takes away, and rejected those that
	// have been reported for having no charm.
	removed, rejected map[string]bool
	// countedByTarget names the services whose number of units no overlay in the
	// bundle format replaces.
	countedByTarget map[string]bool
	quirks          Quirks
	// fromCharmhub are the bare charm names that have no checkout.
	fromCharmhub []*yamltree.Node
	// clones holds, by path, the checkouts that a fetch is to make.
	clones map[string]Checkout
}

func newTranslator(config *Config, opts Options) *translator {
	t := &translator{
		config:          config,
		opts:            opts,
		unsearchable:    map[string]bool{},
		overlaid:        map[string][]*yamltree.Node{},
		fetched:         map[string]fetchedCharm{},
		removed:         map[string]bool{},
		rejected:        map[string]bool{},
		countedByTarget: map[string]bool{},
		quirks:          Quirks{Checkouts: map[string]Checkout{}},
		clones:          map[string]Checkout{},
	}
	for _, overlay := range config.bundleOverlays {
		document := overlay.Document
		for _, entry := range slices.Concat(document.Get("services").Pairs(), document.Get("applications").Pairs()) {
			switch {
			case !bundle.IsFetched(entry):
				t.overlaid[entry.Key] = append(t.overlaid[entry.Key], entry.Value)
			case hasAnyKey(entry.Value, "charm"):
				t.fetched[entry.Key] = fetchedCharm{path: entry.Value.Get("charm"), asked: text(entry.Value.Get(bundle.FetchedForKey).Get("charm"))}
			}
		}
	}
	return t
}

// chosenLayers returns all that the chosen target is made of, the weakest first.
// It returns nil if there is no such target, or if its ancestry is broken.
func (t *translator) chosenLayers() []layer {
	name, ok := t.chooseTarget()
	if !ok {
		return nil
	}
	layers, problems := t.config.layersOf(name)
	t.problems = append(t.problems, problems...)
	if layers != nil {
		t.checkOverlaysUsed(name, layers)
	}
	return layers
}

// translate merges a target's layers into a tree of one document. It also
// returns each layer in the bundle format, to tell what the overlays supplied.
func (t *translator) translate(layers []layer) (bundle.Tree, []bundle.Layer) {
	var translated []bundle.Layer
	var relations []*yamltree.Node
	// stacks holds the values that the layers give each key, the weakest first.
	stacks := map[string][]*yamltree.Node{}
	for _, part := range layers {
		f := t.fields(part.Value, targetSchema)
		for key, value := range natural.All(f) {
			if key == "applications" {
				key = "services"
			}
			stacks[key] = append(stacks[key], value)
		}
		pairs := t.relationPairs(f["relations"])
		relations = append(relations, pairs...)
		f["relations"] = part.Value.WithItems(pairs...)
		translated = append(translated, bundle.Layer{Document: f.mapping(part.Value), Overlay: part.overlay})
	}

	document := fields{}
	for _, key := range sharedKeys {
		document[key] = merge(stacks[key])
	}
	own := layers[len(layers)-1]
	root := &yamltree.Node{At: own.At, Origin: own.Value.Origin}
	t.series = document["series"]
	document["applications"] = t.services(stacks["services"])
	document["relations"] = root.WithItems(slices.DeleteFunc(relations, t.joinsRemovedService)...)
	t.noteCharmhub()
	tree := bundle.Tree{
		Documents: []*yamltree.Node{document.mapping(root)},
		Overrides: t.findIncludes(merge(stacks["overrides"])),
		Rejected:  t.rejected,
	}
	if document["machines"].IsEmpty() {
		t.quirks.ModelMachines = map[string]bool{}
		tree.Declare = func(id string) { t.quirks.ModelMachines[id] = true }
	}
	return tree, translated
}

func (t *translator) chooseTarget() (string, bool) {
	file, names, wanted := diag.Pos{File: t.config.name}, t.config.Targets(), t.opts.Target
	switch {
	case len(names) == 0:
		t.problems.Error(file, diag.NoTargets{})
	case wanted == "" && len(names) == 1:
		return names[0], true
	case wanted == "":
		t.problems.Error(file, diag.TargetNotChosen{Targets: names})
	case t.config.targets[wanted] == nil:
		t.problems.Error(diag.Pos{File: "--target"}, diag.UnknownTarget{Target: diag.NotAmong(wanted, names)})
	default:
		return wanted, true
	}
	return "", false
}

// checkOverlaysUsed catches a misspelt target in an overlay, which would
// otherwise be a new target that nothing uses.
func (t *translator) checkOverlaysUsed(target string, layers []layer) {
	handled := map[*bundle.Overlay]bool{nil: true}
	for _, part := range layers {
		handled[part.overlay] = true
	}
	for _, parts := range natural.All(t.config.targets) {
		for _, part := range parts {
			if !handled[part.overlay] {
				handled[part.overlay] = true
				t.problems.Warn(part.At, diag.OverlayTargetsUnused{Overlay: part.overlay.Name, Target: target})
			}
		}
	}
}

// fields are the values of a mapping's known keys. A nil one is absent.
type fields map[string]*yamltree.Node

// fields returns the known keys of a mapping, and reports the others.
func (t *translator) fields(n *yamltree.Node, schema bundle.Schema) fields {
	known, problems := schema.Fields(n, t.opts.Lenient)
	for _, problem := range problems {
		if problem.Severity == diag.Error || t.reported.Add(problem.Reason) {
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

// noteOnce adds a note only where it first applies.
func (t *translator) noteOnce(at diag.Pos, reason diag.Reason) {
	if t.reported.Add(reason) {
		t.problems.Note(at, reason)
	}
}
