package site

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

const standardInput = "-"

// bundle returns the argument that names the site's bundle from any directory.
func (r *reader) bundle(entry yamltree.Entry) string {
	if entry.Value.IsEmpty() {
		r.problems.Error(entry.At, diag.EmptySiteBundle{})
		return ""
	}
	name := r.scalar(bundleKey, entry.Value)
	if name == standardInput || strings.HasPrefix(name, "ch:") {
		return name
	}
	path := r.resolvePath(name)
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) && charm.IsValidName(name) {
		return "ch:" + name
	}
	if charm.IsValidName(path) {
		// If it is missing, it must not be taken for a name on Charmhub.
		return "./" + path
	}
	return path
}

// resolve makes the paths in a flag's value lead to where the site file is.
func (r *reader) resolve(flag, value string) string {
	switch flag {
	case "from-status", "log-file", "out", "overlay", "plan":
		return r.resolvePath(value)
	case "map-machines":
		return r.resolveMapFiles(value)
	case "set", "var":
		if name, text, ok := strings.Cut(value, "="); ok {
			return name + "=" + r.resolveInclude(text)
		}
	}
	return value
}

func (r *reader) resolvePath(path string) string {
	if path == "" || path == standardInput || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

func (r *reader) resolveInclude(value string) string {
	path := bundle.IncludedPath(value)
	if path == "" {
		return value
	}
	scheme, _, _ := strings.Cut(value, "://")
	return scheme + "://" + r.resolvePath(path)
}

// resolveMapFiles resolves each @FILE in a comma-separated list.
func (r *reader) resolveMapFiles(list string) string {
	items := strings.Split(list, ",")
	for i, item := range items {
		if path, ok := strings.CutPrefix(strings.TrimSpace(item), "@"); ok {
			items[i] = "@" + r.resolvePath(path)
		}
	}
	return strings.Join(items, ",")
}
