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

// Config is all that a file of targets, its includes and its overlays hold.
type Config struct {
	// name is what messages call the first file.
	name string
	// targets holds what each file says of a target, in the order of loading.
	targets map[string][]layer
	// bundleOverlays are the documents in the bundle format.
	bundleOverlays []bundle.Layer
	// overlayFiles are those given with --overlay, in either format.
	overlayFiles []*bundle.Overlay
	// origins are those of the files of targets, in the order of loading.
	origins []yamltree.Origin
}

// layer is one file's part of a target.
type layer struct {
	yamltree.Entry
	// overlay is the --overlay that brought it in, or nil.
	overlay *bundle.Overlay
}

// reader gathers a Config. Its methods return false once a file is unreadable.
// Later files may need its anchors and targets, so they are not read.
type reader struct {
	config   *Config
	parser   *yamltree.Parser
	lenient  bool
	problems diag.List

	// overlay is the --overlay being read, or nil.
	overlay *bundle.Overlay
	// including holds the files whose includes are being read, outermost first.
	including                   []file
	includeCount, includedBytes int
}

// file is one file of targets. Messages give its name, and its path tells it
// from others.
type file struct {
	name, path string
}

func newFile(name string, origin yamltree.Origin) file {
	return file{name: name, path: filepath.Join(origin.Dir, filepath.Base(name))}
}

// Read gathers the targets of a file, whose documents parser has just returned,
// and then reads its includes and overlays with the same parser. The Config is
// nil if one of them is unreadable.
func Read(parser *yamltree.Parser, documents []*yamltree.Node, overlays []bundle.Source, lenient bool) (*Config, diag.List) {
	config := &Config{name: documents[0].At.File, targets: map[string][]layer{}}
	r := &reader{config: config, parser: parser, lenient: lenient}
	if !r.addFile(documents, nil) {
		return nil, r.problems
	}
	for _, src := range overlays {
		documents, problem := src.Parse(parser)
		r.overlay = bundle.NewOverlay(src, documents)
		config.overlayFiles = append(config.overlayFiles, r.overlay)
		if !r.addFile(documents, problem) {
			return nil, r.problems
		}
	}
	return config, r.problems
}

// addFile takes the result of parsing a file.
func (r *reader) addFile(documents []*yamltree.Node, problem *diag.Problem) bool {
	if problem != nil {
		r.problems = append(r.problems, problem)
		return false
	}
	// juju-deployer accepts a repeated key, and many files of targets have one.
	lenient := r.lenient || slices.ContainsFunc(documents, r.holdsTargets)
	r.problems = append(r.problems, r.parser.DuplicateKeys(lenient)...)

	for _, document := range documents {
		switch {
		case document.Kind != yamltree.Mapping:
			r.problems.Error(document.At, diag.TargetsNotMapping{Got: document.Kind.Shape()})
			return false
		case r.holdsTargets(document):
			r.addTargets(document)
			if !r.addIncludes(document) {
				return false
			}
		case len(r.including) > 0:
			r.problems.Error(document.At, diag.IncludeConfigIsBundle{})
			return false
		default:
			r.config.bundleOverlays = append(r.config.bundleOverlays, bundle.Layer{Document: document, Overlay: r.overlay})
		}
	}
	return true
}

// holdsTargets tells a document of targets from an overlay in the bundle format.
// If it only changes a target's series, the target's name is the only sign.
func (r *reader) holdsTargets(document *yamltree.Node) bool {
	switch {
	case HasTargets(document):
		return true
	case hasAnyKey(document, "applications", "services"):
		return false
	}
	return len(r.including) > 0 ||
		slices.ContainsFunc(document.Entries, func(e yamltree.Entry) bool { return r.config.targets[e.Key] != nil })
}

func (r *reader) addTargets(document *yamltree.Node) {
	r.config.origins = append(r.config.origins, document.Origin)
	for _, entry := range document.Entries {
		reserved := entry.Key == "include-config" || entry.Key == "include-configs" || entry.Key == "variables"
		onlyHoldsAnchors := entry.HoldsAnchor && !hasAnyKey(entry.Value, targetKeys...)
		if reserved || onlyHoldsAnchors {
			continue
		}
		if entry.Value.Kind != yamltree.Mapping {
			r.problems.Warn(entry.At, diag.TargetNotMapping{Target: entry.Key, Got: entry.Value.Kind.Shape()})
			continue
		}
		r.config.targets[entry.Key] = append(r.config.targets[entry.Key], layer{Entry: entry, overlay: r.overlay})
	}
}

// addIncludes reads the files that a document includes. As in juju-deployer
// they come after it, and so beat it.
func (r *reader) addIncludes(document *yamltree.Node) bool {
	paths, single := document.Get("include-configs"), document.Get("include-config")
	if paths.IsEmpty() {
		paths = single
	} else if !single.IsEmpty() {
		r.problems.Warn(single.At, diag.IncludeConfigIgnored{})
	}
	r.including = append(r.including, newFile(document.At.File, document.Origin))
	defer func() { r.including = r.including[:len(r.including)-1] }()

	for _, n := range paths.List() {
		path := strings.TrimSpace(n.Text)
		if n.Kind != yamltree.Scalar || path == "" {
			r.problems.Error(n.At, diag.IncludeConfigNotPath{})
			return false
		}
		name, origin := path, n.Origin.Of(path)
		if !filepath.IsAbs(path) {
			name = filepath.Join(filepath.Dir(n.At.File), path)
		}
		text, err := r.readInclude(n.Origin, path, newFile(name, origin))
		if err != nil {
			r.problems.Error(n.At, diag.IncludeConfigUnreadable{Path: path, Cause: err.Error()})
			return false
		}
		if !r.addFile(r.parser.Parse(name, text, origin)) {
			return false
		}
	}
	return true
}

func (r *reader) readInclude(from yamltree.Origin, path string, f file) ([]byte, error) {
	r.includeCount++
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
	case r.includeCount > maxIncludes:
		return nil, fmt.Errorf("the includes pass the limit of %d files", maxIncludes)
	}
	text, err := from.ReadFile(path, yamltree.MaxFileSize)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", f.name, pathErr.Err)
	}
	r.includedBytes += len(text)
	if r.includedBytes > bundle.MaxIncluded {
		return nil, fmt.Errorf("the includes together pass the limit of %d MiB", bundle.MaxIncluded>>20)
	}
	return text, err
}
