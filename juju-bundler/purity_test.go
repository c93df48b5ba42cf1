package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// clockFunctions are those of package time that read the clock or wait on it.
var clockFunctions = []string{"After", "AfterFunc", "NewTicker", "NewTimer", "Now", "Since", "Sleep", "Tick", "Until"}

func TestPurePackagesUseNoClockOrGoroutine(t *testing.T) {
	t.Parallel()
	for _, name := range pure {
		listed, err := exec.Command("go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, internal+name+"/...").Output()
		if err != nil || len(listed) == 0 {
			t.Fatalf("cannot list the files of %s: %v", name, err)
		}
		for path := range strings.Lines(string(listed)) {
			for _, impurity := range impurities(t, strings.TrimSpace(path), nil) {
				t.Errorf("%s, but %s must be pure", impurity, name)
			}
		}
	}
}

func TestPurityCheckSeesClocksAndGoroutines(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]int{
		`import "time"; func f(a, b time.Time) bool { return a.After(b.Add(time.Second)) }`: 0,
		`import "time"; var now = time.Now`:                                                 1,
		`import clock "time"; func f() { clock.NewTimer(clock.Hour) }`:                      1,
		`func f() { go f(); select {} }`:                                                    2,
	} {
		if got := impurities(t, "example.go", "package p; "+source); len(got) != want {
			t.Errorf("%s: found %q, want %d", source, got, want)
		}
	}
}

// impurities lists a file's uses of the clock and of goroutines. If source is nil,
// it reads the file.
func impurities(t *testing.T, path string, source any) []string {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	timePackage := nameOfTimePackage(file)
	var found []string
	for node := range ast.Preorder(file) {
		if what := impurityOf(node, timePackage); what != "" {
			found = append(found, positions.Position(node.Pos()).String()+": "+what)
		}
	}
	return found
}

func nameOfTimePackage(file *ast.File) string {
	for _, spec := range file.Imports {
		if spec.Path.Value == `"time"` && spec.Name != nil {
			return spec.Name.Name
		}
	}
	return "time"
}

func impurityOf(node ast.Node, timePackage string) string {
	switch node := node.(type) {
	case *ast.GoStmt:
		return "starts a goroutine"
	case *ast.SelectStmt:
		return "waits on channels"
	case *ast.SelectorExpr:
		qualifier, ok := node.X.(*ast.Ident)
		if ok && qualifier.Name == timePackage && slices.Contains(clockFunctions, node.Sel.Name) {
			return "uses time." + node.Sel.Name
		}
	}
	return ""
}
