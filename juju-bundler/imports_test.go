package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/juju-bundler/juju-bundler/internal/"

// layers is the picture in docs/architecture.md. A package may import its own
// subpackages and those of earlier layers.
var layers = [][]string{
	{"assign", "english", "filter", "natural", "obstacle"},
	{"juju"},
	{"hostlock", "object", "sensitive"},
	{"diag"},
	{"record"},
	{"bundle", "model"},
	{"layout", "savedstatus"},
	{"deployer", "export", "placement", "ready", "render", "site", "retry"},
	{"charms", "load"},
	{"plan"},
	{"apply", "approval"},
	{"controller", "planfile", "view"},
	{"converge"},
	{"cli"},
	{"harness"},
}

// clientUsers may import the packages that reach a controller or Charmhub.
var clientUsers = []string{"controller", "juju/api", "juju/charmhub", "juju/clientstore", "juju/rpc"}

// owners lists the only packages that may import a path, or one under it.
var owners = map[string][]string{
	"github.com/juju/cmd":         {"cli", "controller"},
	"os/exec":                     {"harness"},
	internal + "juju/api":         clientUsers,
	internal + "juju/bakery":      clientUsers,
	internal + "juju/kube":        clientUsers,
	"k8s.io":                      {"juju/kube"},
	internal + "juju/charmhub":    clientUsers,
	internal + "juju/clientstore": clientUsers,
	internal + "juju/rpc":         clientUsers,
	internal + "view":             {"cli"},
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

func TestImportDirections(t *testing.T) {
	t.Parallel()
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...").Output()
	if err != nil || len(listed) == 0 {
		t.Fatalf("cannot list the packages: %v", err)
	}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		if _, layer := layerOf(paths[0]); layer < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if why := objection(paths[0], path); why != "" {
				t.Errorf("%s imports %s, %s", paths[0], path, why)
			}
		}
	}
}

// TestNothingImportsJujusOwnCode reads the files themselves, so that it sees tests,
// every build tag and the sandbox's module.
func TestNothingImportsJujusOwnCode(t *testing.T) {
	t.Parallel()
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if isUnder(strings.Trim(spec.Path.Value, `"`), bannedModules...) {
				t.Errorf("%s imports %s", name, spec.Path.Value)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func layerOf(path string) (name string, layer int) {
	name, _, _ = strings.Cut(strings.TrimPrefix(path, internal), "/")
	return name, slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
}

// objection says why a package may not import a path, or returns "" if it may.
func objection(importer, path string) string {
	shortName := strings.TrimPrefix(importer, internal)
	for root, allowed := range owners {
		if isUnder(path, root) && !isUnder(shortName, allowed...) {
			return "which is not for it"
		}
	}
	if isUnder(shortName, pure...) && isUnder(path, effects...) {
		return "but it must be pure"
	}
	name, layer := layerOf(importer)
	if other, otherLayer := layerOf(path); strings.HasPrefix(path, internal) && other != name && otherLayer >= layer {
		return "which is not below it"
	}
	return ""
}

// isUnder reports whether a path is one of the roots, or lies below one.
func isUnder(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}
