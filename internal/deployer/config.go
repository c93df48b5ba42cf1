package deployer

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// Limits on include-config. The files also count towards yamltree's limits, and
// together may hold bundle.MaxIncluded bytes.
const (
	maxIncludeDepth = 16
	maxIncludes     = 256
)

// config is everything that a run's files hold.
type config struct {
	// targets holds what each file says of a target, in the order of loading.
	targets map[string][]layer
	// overlays are the documents in the bundle format.
	overlays []*yamltree.Node
	// origins are those of the files of targets, in the order of loading.
	origins []yamltree.Origin
}

// layer is one file's part of a target.
type layer struct {
	yamltree.Entry
	// overlay names the --overlay that brought it in, if one did.
	overlay string
}

// reader gathers a config. Its methods return false once a file is unreadable:
// later ones may need its anchors and targets, so they go unread.
type reader struct {
	config
	parser   *yamltree.Parser
	lenient  bool
	problems diag.List

	// overlay names the --overlay being read.
	overlay string
	// including holds the files whose includes are being read, outermost first.
	including          []file
	includes, included int
}

// file is one file of targets. Messages give its name, and its path tells it
// from others.
type file struct {
	name, path string
}

func newFile(name string, origin yamltree.Origin) file {
	return file{name: name, path: filepath.Join(origin.Dir, filepath.Base(name))}
}

// readConfig returns nil with an error for unreadable files, and nil with no
// problems if src is in the bundle format.
func readConfig(src bundle.Source, opts bundle.Options) (*config, diag.List) {
	variables, problems := bundle.Variables(opts.Vars)
	r := &reader{
		config:   config{targets: map[string][]layer{}},
		parser:   &yamltree.Parser{Variables: variables},
		lenient:  opts.Lenient,
		problems: problems,
	}
	documents, problem := src.Parse(r.parser)
	if problem == nil && (len(documents) == 0 || !bundle.HasTargets(documents[0])) {
		return nil, nil
	}
	if !r.addFile(documents, problem) {
		return nil, r.problems
	}
	for _, overlay := range opts.Overlays {
		r.overlay = overlay.Name
		if !r.addFile(overlay.Parse(r.parser)) {
			return nil, r.problems
		}
	}
	return &r.config, slices.Concat(r.problems, bundle.UnusedVariables(r.parser))
}

// addFile takes the result of parsing a file.
func (r *reader) addFile(documents []*yamltree.Node, problem *diag.Problem) bool {
	if problem != nil {
		r.problems = append(r.problems, problem)
		return false
	}
	// Files of targets repeat keys freely, and have always worked.
	lenient := r.lenient || slices.ContainsFunc(documents, r.holdsTargets)
	r.problems = append(r.problems, bundle.DuplicateKeys(r.parser, lenient)...)
	r.parser.Duplicates = nil

	for _, document := range documents {
		switch {
		case document.Kind != yamltree.Mapping:
			r.problems.Errorf(document.At, "the file must be a mapping of targets, not %s", document.Kind)
			return false
		case r.holdsTargets(document):
			r.addTargets(document)
			if !r.addIncludes(document) {
				return false
			}
		case len(r.including) > 0:
			r.problems.Errorf(document.At, "include-config needs a file of named targets, and this is a bundle").
				Hintf("give it with --overlay")
			return false
		default:
			r.overlays = append(r.overlays, document)
		}
	}
	return true
}

// holdsTargets tells a document of targets from an overlay in the bundle format.
// One that only changes a series shows it by nothing but the target's name.
func (r *reader) holdsTargets(document *yamltree.Node) bool {
	switch {
	case bundle.HasTargets(document):
		return true
	case document.Get("applications") != nil, document.Get("services") != nil:
		return false
	}
	return len(r.including) > 0 ||
		slices.ContainsFunc(document.Entries, func(e yamltree.Entry) bool { return r.targets[e.Key] != nil })
}

func (r *reader) addTargets(document *yamltree.Node) {
	r.origins = append(r.origins, document.Origin)
	for _, entry := range document.Entries {
		hasTargetKey := slices.ContainsFunc(targetKeys, func(key string) bool { return entry.Value.Get(key) != nil })
		switch {
		case entry.Key == "include-config", entry.Key == "include-configs", entry.Key == "variables":
		case entry.HoldsAnchor && !hasTargetKey:
		case entry.Value.Kind == yamltree.Mapping:
			r.targets[entry.Key] = append(r.targets[entry.Key], layer{Entry: entry, overlay: r.overlay})
		default:
			r.problems.Warnf(entry.At, "%.80q is ignored: a target is a mapping, not %s", entry.Key, entry.Value.Kind).
				Hintf("indent a target's keys under its name")
		}
	}
}

// addIncludes reads the files that a document includes. As in juju-deployer
// they come after it, and so beat it.
func (r *reader) addIncludes(document *yamltree.Node) bool {
	paths, single := document.Get("include-configs"), document.Get("include-config")
	if paths.IsEmpty() {
		paths = single
	} else if !single.IsEmpty() {
		r.problems.Warnf(single.At, "include-config is ignored beside include-configs").Hintf("list every file under one of them")
	}
	r.including = append(r.including, newFile(document.At.File, document.Origin))
	defer func() { r.including = r.including[:len(r.including)-1] }()

	for _, n := range list(paths) {
		path := strings.TrimSpace(n.Text)
		if n.Kind != yamltree.Scalar || path == "" {
			r.problems.Errorf(n.At, "include-config must be a path or a list of paths")
			return false
		}
		name, origin := path, n.Origin.Of(path)
		if !filepath.IsAbs(path) {
			name = filepath.Join(filepath.Dir(n.At.File), path)
		}
		text, err := r.readInclude(n.Origin, path, newFile(name, origin))
		if err != nil {
			r.problems.Errorf(n.At, "cannot include %.200q: %v", path, err)
			return false
		}
		if !r.addFile(r.parser.Parse(name, text, origin)) {
			return false
		}
	}
	return true
}

func (r *reader) readInclude(from yamltree.Origin, path string, f file) ([]byte, error) {
	r.includes++
	start := slices.IndexFunc(r.including, func(outer file) bool { return outer.path == f.path })
	switch {
	case start >= 0:
		var cycle strings.Builder
		for _, outer := range r.including[start:] {
			cycle.WriteString(outer.name + " -> ")
		}
		return nil, fmt.Errorf("the files include one another: %s%s", &cycle, f.name)
	case strings.Contains(path, "://"):
		return nil, errors.New("a URL is never fetched, so download the file and give its path")
	case len(r.including) > maxIncludeDepth:
		return nil, fmt.Errorf("includes nest deeper than the limit of %d levels", maxIncludeDepth)
	case r.includes > maxIncludes:
		return nil, fmt.Errorf("the includes pass the limit of %d files", maxIncludes)
	}
	text, err := from.ReadFile(path, yamltree.MaxFileSize)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", f.name, pathErr.Err)
	}
	if r.included += len(text); r.included > bundle.MaxIncluded {
		return nil, fmt.Errorf("the includes together pass the limit of %d MiB", bundle.MaxIncluded>>20)
	}
	return text, err
}
