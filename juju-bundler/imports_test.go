package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/juju-bundler/juju-bundler/internal/"

// layers is the picture in docs/architecture.md. A package may import its own
// subpackages and those of earlier layers.
var layers = [][]string{
	{"assign", "filter", "hostlock", "natural", "sensitive"},
	{"diag", "object"},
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

// owners lists the only packages that may import a path, or one under it.
var owners = map[string][]string{
	"github.com/juju/juju/api":                 {"controller"},
	"github.com/juju/juju/rpc":                 {"controller"},
	"github.com/juju/juju/cmd":                 {"cli", "controller"},
	"github.com/juju/juju/core/bundle/changes": nil,
	"os/exec":               {"harness"},
	internal + "view":       {"cli"},
	internal + "controller": {"cli"},
	internal + "placement":  {"cli", "converge"},
}

var (
	// A pure package has no I/O, clock or goroutines. purity_test.go checks its statements.
	pure    = []string{"approval", "assign", "diag", "export", "filter", "layout", "natural", "object", "placement", "plan", "ready"}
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
		name, layer := layerOf(paths[0])
		if layer < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, path := range paths[1:] {
			if why := objection(name, layer, path); why != "" {
				t.Errorf("%s imports %s, %s", paths[0], path, why)
			}
		}
	}
}

func layerOf(path string) (name string, layer int) {
	name, _, _ = strings.Cut(strings.TrimPrefix(path, internal), "/")
	return name, slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
}

func objection(name string, layer int, path string) string {
	under := func(root string) bool { return strings.HasPrefix(path+"/", root+"/") }
	for root, allowed := range owners {
		if under(root) && !slices.Contains(allowed, name) {
			return "which is not for it"
		}
	}
	if slices.Contains(pure, name) && slices.ContainsFunc(effects, under) {
		return "but it must be pure"
	}
	if other, otherLayer := layerOf(path); strings.HasPrefix(path, internal) && other != name && otherLayer >= layer {
		return "which is not below it"
	}
	return ""
}
