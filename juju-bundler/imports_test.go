package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/juju-bundler/juju-bundler/internal/"

// layers refines the table in docs/architecture.md. A package may import its own
// subpackages and those of earlier layers.
var layers = [][]string{
	{"assign", "english", "filter", "natural", "obstacle"},

	// Juju's values.
	{"juju/arch", "juju/base", "juju/devices", "juju/names", "juju/permission", "juju/size", "juju/status", "juju/version"},
	{"juju/charm", "juju/instance", "juju/modelconfig", "juju/secrets", "juju/storage"},
	{"juju/charmfile", "juju/constraints"},
	// The transport.
	{"juju/bakery", "juju/clientstore", "juju/kube"},
	{"juju/rpc"},
	// The calls.
	{"juju/api", "juju/charmhub"},

	{"git", "hostlock", "object", "sensitive"},
	{"diag"},
	{"record"},
	{"bundle", "model"},
	{"layout", "savedstatus"},
	{"deployer", "export", "placement", "ready", "render", "site", "retry"},
	{"charms", "load"},
	{"hub", "plan"},
	{"apply", "approval", "fetch"},
	{"controller", "planfile", "view"},
	{"converge"},
	{"cli"},
	{"juju-bundler", "scripts"},
	// Test machinery comes last, so that no part of the product may import it.
	{"harness"},
}

// clientUsers may import the packages that reach a controller or Charmhub.
var clientUsers = []string{"controller", "juju/api", "juju/charmhub", "juju/clientstore", "juju/rpc"}

// owners lists the only packages that may import a path, or one under it.
var owners = map[string][]string{
	"github.com/juju/cmd":         {"cli", "controller"},
	"os/exec":                     {"git", "harness"},
	internal + "juju/api":         clientUsers,
	internal + "juju/bakery":      clientUsers,
	internal + "juju/kube":        clientUsers,
	"k8s.io":                      {"juju/kube"},
	internal + "juju/charmhub":    {"controller", "hub"},
	internal + "juju/clientstore": clientUsers,
	internal + "juju/rpc":         clientUsers,
	"testing":                     {"harness"},
	internal + "deployer":         {"converge", "fetch", "load"},
	internal + "git":              {"deployer", "fetch"},
	internal + "english":          {"cli", "converge", "diag", "view"},
	internal + "hostlock":         {"cli"},
	internal + "view":             {"cli", "harness", "view"},
	internal + "controller":       {"cli"},
	internal + "placement":        {"cli", "converge"},
}

// bannedModules are Juju's own code, and what depends on it. Both the plugin and the
// sandbox must build without them.
var bannedModules = []string{
	"github.com/go-macaroon-bakery/macaroon-bakery",
	"github.com/juju/charm",
	"github.com/juju/go4",
	"github.com/juju/juju",
	"github.com/juju/mgo",
	"github.com/juju/names",
	"github.com/juju/persistent-cookiejar",
	"github.com/juju/version",
	"gopkg.in/macaroon-bakery.v2",
}

var (
	// A pure package has no I/O, clock or goroutines. purity_test.go checks its statements.
	pure = []string{
		"juju/arch", "juju/base", "juju/charm", "juju/constraints", "juju/devices", "juju/instance", "juju/names",
		"juju/permission", "juju/secrets", "juju/size", "juju/status", "juju/storage", "juju/version",
		"approval", "assign", "diag", "english", "export", "filter", "layout", "natural", "object", "obstacle", "placement", "plan", "ready",
	}
	effects = []string{"context", "crypto/rand", "github.com/juju/clock", "golang.org/x/sync", "log", "math/rand", "net", "os", "sync", "syscall"}
)

func TestPackagesImportOnlyWhatIsBelowThem(t *testing.T) {
	t.Parallel()
	for file, paths := range importsByFile(t) {
		importer := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(file)), "internal/")
		if strings.HasSuffix(file, "_test.go") || isUnder(importer, "harness/sandbox") {
			continue
		}
		if _, layer := layerOf(importer); layer < 0 {
			t.Errorf("%s is in no layer", file)
		}
		for _, path := range paths {
			if why := objection(importer, path); why != "" {
				t.Errorf("%s imports %s, %s", file, path, why)
			}
		}
	}
}

func TestNothingImportsJujusOwnCode(t *testing.T) {
	t.Parallel()
	for file, paths := range importsByFile(t) {
		for _, path := range paths {
			if isUnder(path, bannedModules...) {
				t.Errorf("%s imports %s", file, path)
			}
		}
	}
}

// importsByFile reads the project's files themselves, so that it sees tests, every
// build tag and the sandbox's module.
func importsByFile(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		var paths []string
		for _, spec := range file.Imports {
			paths = append(paths, strings.Trim(spec.Path.Value, `"`))
		}
		imports[name] = paths
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

// layerOf returns the entry of layers that a package is or lies below, and its layer or -1.
func layerOf(name string) (entry string, layer int) {
	for layer, entries := range layers {
		for _, entry := range entries {
			if isUnder(name, entry) {
				return entry, layer
			}
		}
	}
	return "", -1
}

// objection says why a package may not import a path, or returns "" if it may.
func objection(importer, path string) string {
	for root, allowed := range owners {
		if isUnder(path, root) && !isUnder(importer, allowed...) {
			return "which is not for it"
		}
	}
	if isUnder(importer, pure...) && isUnder(path, effects...) {
		return "but it must be pure"
	}
	imported, isOurs := strings.CutPrefix(path, internal)
	entry, layer := layerOf(importer)
	if other, otherLayer := layerOf(imported); isOurs && other != entry && otherLayer >= layer {
		return "which is not below it"
	}
	return ""
}

// isUnder reports whether a path is one of the roots, or lies below one.
func isUnder(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}
