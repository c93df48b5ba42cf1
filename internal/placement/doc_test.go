package placement_test

import (
	"fmt"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// packageDoc returns the code blocks of the package comment.
func packageDoc(t *testing.T) (pipeline, rules, bundleText, modelText string) {
	file, err := parser.ParseFile(token.NewFileSet(), "doc.go", nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	for _, block := range new(comment.Parser).Parse(file.Doc.Text()).Content {
		if code, ok := block.(*comment.Code); ok {
			blocks = append(blocks, code.Text)
		}
	}
	if len(blocks) != 4 {
		t.Fatalf("the package comment has %d code blocks, want 4", len(blocks))
	}
	return blocks[0], blocks[1], blocks[2], blocks[3]
}

func TestEachRuleIsWhereThePackageCommentSays(t *testing.T) {
	_, rules, _, _ := packageDoc(t)
	for line := range strings.Lines(rules) {
		fields := strings.Fields(line)
		function, name := fields[1], fields[2]
		source, err := os.ReadFile(name)
		if err != nil || !strings.Contains(string(source), "\nfunc "+function+"(") {
			t.Errorf("%s does not define %s: %v", name, function, err)
		}
	}
}

func TestPackageExampleMapsAsItSays(t *testing.T) {
	_, _, bundleText, modelText := packageDoc(t)
	mapWith := func(flag string) (placement.Mapping, diag.List) {
		parsed, err := parseMap("", flag)
		if err != nil {
			t.Fatal(err)
		}
		return placement.MapMachines(placement.Request{
			Bundle: loadtest.MustLoad(t, bundleText), Model: modeltest.Parse(t, modelText), Map: parsed, Explain: true,
		})
	}
	const advice = "1=node-5"
	if _, problems := mapWith("0=node-4,auto"); problems.Errors() != 1 || !strings.HasSuffix(wording.Of(problems[0]).Hint, advice) {
		t.Fatalf("want one error that offers %s, got:\n%s", advice, wording.Lines(problems))
	}

	mapping, problems := mapWith("0=node-4,auto," + advice)
	platforms := mapping.Platforms()
	jammy := base.MustParseBaseFromString("ubuntu@22.04")
	if db, web := platforms["db"], platforms["web"]; db.Base != jammy || web != (model.Platform{Arch: "amd64", Preferred: jammy}) {
		t.Errorf("the platforms are %v", platforms)
	}
	platforms["web"] = model.Platform{Arch: "amd64", Base: base.MustParseBaseFromString("ubuntu@24.04")}
	placed, placeProblems := placement.PlaceUnits(mapping, platforms)
	if len(problems)+len(placeProblems) > 0 {
		t.Fatal(wording.Lines(problems), wording.Lines(placeProblems))
	}

	var got []string
	for _, m := range placed.Mappings {
		got = append(got, fmt.Sprintf("%s is %s, %s", m.ID, m.Machine.ID, m.Reason))
	}
	for _, c := range placed.Mappings[2].Candidates {
		if c.Machine.ID == "6" {
			got = append(got, "6 "+wording.Obstacles(c.Rejection.Obstacles))
		}
	}
	for _, u := range placed.Units {
		dest := placed.Destination(u.Destination)
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s on %s %s %s", u.Application, placed.Top(dest.ID).Machine.ID, dest.Container, dest.Base.DisplayString())))
	}
	want := []string{"0 is 4, mapped", "1 is 5, mapped", "2 is 7, auto", "6 has 2 of 4 cores", "db on 7", "web on 7 lxd ubuntu@24.04"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
