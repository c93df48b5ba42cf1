package planfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/planfile"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

const (
	controller = "0b7c5b0e-5f0a-4c61-8f3e-2d1e6a9c7b44"
	shop       = `
name: shop
machines: {0: {}}
applications:
  db: {charm: db, num_units: 2, to: [0, "lxd:0"], options: {port: 5432, password: hunter2}}
  packaged: {charm: packaged, num_units: 2, to: [new, new], resources: {bin: 3, doc: 1}}
relations: [[db:sql, web:backend]]
`
	web       = "applications: {web: {charm: web}}"
	liveModel = "machines: {4: {units: [web/0]}}"
)

func planOf(t *testing.T, text string) (*plan.Plan, planfile.Run) {
	t.Helper()
	b := loadtest.MustLoad(t, text, web)
	snapshot := modeltest.Parse(t, liveModel)
	snapshot.UUID = "model-uuid"
	p, err := converge.Plan(t.Context(), charmstest.Store{}, snapshot, converge.Job{Bundle: b})
	if err != nil || p.Problems.Errors() > 0 {
		t.Fatal(err, wording.Lines(p.Problems))
	}
	return p, planfile.Run{Command: planfile.Deploy, Flags: map[string]string{"name": "shop"}, Bundle: b, Controller: controller}
}

func frozen(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/plan-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t *testing.T, data []byte) planfile.File {
	t.Helper()
	plans, err := planfile.Decode("plan.json", data)
	if err != nil || len(plans) != 1 {
		t.Fatalf("got %d plans, and the error %v", len(plans), err)
	}
	return plans[0]
}

// TestFormatOneStillApprovesItsPlan reads a file that must never be edited.
func TestFormatOneStillApprovesItsPlan(t *testing.T) {
	f := decode(t, frozen(t))
	p, run := planOf(t, shop)
	allowed, sameBundle := f.Approval(run)
	if difference := allowed.Compare(p); !sameBundle || len(difference.Excess)+len(difference.Missing) > 0 {
		t.Errorf("the same bundle is %t, and the plan differs by %+v", sameBundle, difference)
	}
	if err := errors.Join(f.CheckRun(run), f.CheckModel("test", "model-uuid")); err != nil {
		t.Error(err)
	}
	if pin := f.Pins()["db"]; pin.Channel != "stable" || pin.Revision != 10 {
		t.Errorf("db is pinned to %+v", pin)
	}
	if written, err := planfile.Encode(f); err != nil || !bytes.Equal(written, frozen(t)) {
		t.Errorf("it is written back as:\n%s%v", written, err)
	}
}

// TestFormatOneKeepsAllThatItCanSay reads another file that must never be edited. It has every verb and field.
func TestFormatOneKeepsAllThatItCanSay(t *testing.T) {
	text, err := os.ReadFile("testdata/plan-v1-whole.json")
	if err != nil {
		t.Fatal(err)
	}
	if written, err := planfile.Encode(decode(t, text)); err != nil || !bytes.Equal(written, text) {
		t.Errorf("it is written back as:\n%s%v", written, err)
	}
}

// TestFormatTwoListsSeveralPlans reads a third file that must never be edited. It has the model's own settings too.
func TestFormatTwoListsSeveralPlans(t *testing.T) {
	text, err := os.ReadFile("testdata/plan-v2.json")
	if err != nil {
		t.Fatal(err)
	}
	plans, err := planfile.Decode("plan.json", text)
	if err != nil || len(plans) != 3 || plans[2].Model.Name != "k8s:admin/cos" {
		t.Fatalf("got %+v, and the error %v", plans, err)
	}
	if written, err := planfile.Encode(plans...); err != nil || !bytes.Equal(written, text) {
		t.Errorf("it is written back as:\n%s%v", written, err)
	}
}

func TestSecretIsRecognisedAndNotHeld(t *testing.T) {
	p, run := planOf(t, shop)
	text, err := planfile.Encode(planfile.New(p, modeltest.Parse(t, liveModel), run))
	if err != nil || bytes.Contains(text, []byte("hunter2")) || bytes.Contains(text, []byte(controller)) {
		t.Fatalf("got %v, and:\n%s", err, text)
	}
	changedPlan, changedRun := planOf(t, strings.Replace(shop, "hunter2", "hunter3", 1))
	elsewhere := run
	elsewhere.Controller = "another"
	for name, test := range map[string]struct {
		plan  *plan.Plan
		run   planfile.Run
		stale bool
	}{
		"the same":                       {p, run, false},
		"another secret":                 {changedPlan, changedRun, true},
		"a guess without the controller": {p, elsewhere, true},
	} {
		allowed, sameBundle := decode(t, text).Approval(test.run)
		if excess := allowed.Excess(test.plan); sameBundle == test.stale || (len(excess) == 1) != test.stale {
			t.Errorf("%s: the same bundle is %t, and the excess is %+v", name, sameBundle, excess)
		}
	}
}

func TestCommentsAndLayoutDoNotMakeAPlanStale(t *testing.T) {
	_, run := planOf(t, "# Reviewed.\n"+strings.Replace(shop, "port: 5432, password: hunter2", "password: 'hunter2',\n    port: 5432", 1))
	if _, sameBundle := decode(t, frozen(t)).Approval(run); !sameBundle {
		t.Error("the bundle counts as changed")
	}
}

func TestUnusableFileNamesItsFault(t *testing.T) {
	sound := string(frozen(t))
	for name, test := range map[string]struct{ text, want string }{
		"empty":            {"", "not a plan"},
		"a bundle":         {shop, "not a plan"},
		"the JSON output":  {`{"version":1,"event":"plan"}`, "not a plan"},
		"cut short":        {sound[:len(sound)/2], "damaged"},
		"a merge conflict": {strings.Replace(sound, `  "salt"`, "<<<<<<< HEAD\n  \"salt\"", 1), "damaged"},
		"a trailing comma": {strings.Replace(sound, "\n  ]\n}", "\n  ],\n}", 1), fmt.Sprintf("plan.json:%d: invalid character '}'", strings.Count(sound, "\n"))},
		"a number as text": {strings.Replace(sound, `"times":2`, `"times":"2"`, 1), "changes.times cannot be a JSON string"},
		"no plans":         {`{"juju-bundler-plan": 2, "plans": []}`, "it has no list of plans"},
		"a bad plan":       {`{"juju-bundler-plan": 2, "plans": [{"command": "dance"}]}`, `its command is "dance"`},
		"newer":            {`{"juju-bundler-plan": 3, "changes": "another shape"}`, "upgrade juju-bundler"},
		"no model":         {strings.Replace(sound, "model-uuid", "", 1), "names no model"},
		"an unknown verb":  {strings.Replace(sound, `"do":"add-unit"`, `"do":"add-units"`, 1), "cannot be read"},
		"a huge count":     {strings.Replace(sound, `"times":2`, `"times":1999999`, 1), "more than 2000000 changes"},
	} {
		if _, err := planfile.Decode("plan.json", []byte(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got error %v, want %q", name, err, test.want)
		}
	}
}
