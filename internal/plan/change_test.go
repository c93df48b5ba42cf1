package plan_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// TestActionsListsEveryKind keeps true the list that the tests of other packages
// hold their conflict rules, executors and descriptions against.
func TestActionsListsEveryKind(t *testing.T) {
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared, listed []string
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?m)^func \((?:\w+ )?(\w+)\) Kind\(\) Kind`).FindAllSubmatch(source, -1) {
			declared = append(declared, string(match[1]))
		}
	}
	for _, action := range plan.Actions() {
		listed = append(listed, reflect.TypeOf(action).Name())
	}
	if diff := cmp.Diff(natural.Sorted(declared), natural.Sorted(listed)); diff != "" {
		t.Errorf("-declared +listed:\n%s", diff)
	}
}

func TestPlanSurvivesJSON(t *testing.T) {
	p := deploy(t, decision{
		model: `
machines: {0: {units: [a/0, a/1, other/0]}}
applications: {a: {options: {motd: hi, port: "1"}, bindings: {"": alpha}}, old: {}, packaged: {resources: {bin: {revision: 1}}}}
record: {deployments: {shop: {applications: [a, old]}}}`,
		bundle: `
saas: {logs: {url: admin/cos.logs}}
applications:
  a: {charm: a, num_units: 1, options: {motd: null, port: 2}, constraints: mem=1G, bindings: {"": oam}, expose: true, annotations: {x: 1},
      offers: {sql: {endpoints: [sql], acl: {bob: read}}}}
  osd: {charm: osd, num_units: 2, to: [lxd:new], storage: {data: 1G}}
  packaged: {charm: packaged, channel: stable, revision: 11, resources: {bin: 2}}
  b: {charm: b}
relations: [[a:sql, b]]`,
		options: plan.Options{Name: "shop", Prune: true, Order: [][]string{{"packaged"}}},
	}.input(t))
	p.Changes = append(p.Changes, plan.Change{Action: plan.Scale{New: 2}}, plan.Change{Action: plan.Upload{Digest: "sha256:0"}})
	data, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	var read plan.Plan
	if err := json.Unmarshal(data, &read); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(p, &read, cmpopts.EquateEmpty()); diff != "" || p.Problems.Errors() > 0 {
		t.Errorf("%s-before +after:\n%s", wording.Lines(p.Problems), diff)
	}
}

func TestSecretIsMaskedInAnEncodedPlan(t *testing.T) {
	p := deploy(t, decision{model: a("options: {password: old-word}"), bundle: a("options: {password: new-word}")}.input(t))
	data, err := json.Marshal(p)
	if text := string(data) + fmt.Sprintf("%+v", p); err != nil || strings.Contains(text, "-word") || !strings.Contains(text, sensitive.Mask) {
		t.Errorf("got %s, %v", text, err)
	}
}
