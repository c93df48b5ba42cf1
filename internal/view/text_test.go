package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

func printed(options Options, write func(*Printer)) string {
	var out strings.Builder
	write(New(&out, options))
	return out.String()
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func planOf(actions ...plan.Action) *plan.Plan {
	p := &plan.Plan{Model: plan.Model{Name: "m"}}
	for i, action := range actions {
		p.Changes = append(p.Changes, plan.Change{ID: plan.ChangeID(i + 1), Action: action})
	}
	return p
}

func TestWrapKeepsWordsFlagsAndMachinesWhole(t *testing.T) {
	for line, want := range map[string]string{
		"  short":                              "  short",
		"  one two three four five six":        "  one two three four|    five six",
		"a a-word-that-is-far-too-long-to-fit": "a|    a-word-that-is-far-too-long-to-fit",
		"add --map-machines 0=node-4 to it":    "add|    --map-machines 0=node-4|    to it",
		"it is on machine 4 (node-4), alone":   "it is on machine|    4 (node-4),|    alone",
		"日本語の 日本語の 日本語の":                       "日本語の 日本語の|    日本語の",
	} {
		wantText(t, strings.Join(Wrap(line, 20, 4), "|"), want)
		wantText(t, strings.Join(Wrap(line, 0, 4), "|"), line)
	}
}

func TestChangeDeepInALongValueIsShown(t *testing.T) {
	var lines []string
	for i := range 40 {
		lines = append(lines, fmt.Sprint("line ", i+1))
	}
	file, long := strings.Join(lines, "\n"), strings.Repeat("x", 150)
	got := printed(Options{}, func(p *Printer) {
		p.printSetting(setting{Name: "file", Old: file, New: strings.Replace(file, "line 31", "changed\x1b", 1)})
		p.printSetting(setting{Name: "long", Old: long + "a", New: long + "b"})
	})
	wantText(t, got, `      file:
        @@ -28,7 +28,7 @@
         line 28
         line 29
         line 30
        -line 31
        +changed\x1b
         line 32
         line 33
         line 34
      long: ..."xxxxxxxxxxxxxxxxxxxxa" (151 bytes) -> ..."xxxxxxxxxxxxxxxxxxxxb" (151 bytes)
`)
}

func TestSecretFileGetsNoLineDiff(t *testing.T) {
	key := plan.Setting{Name: "key", Old: sensitive.Secret("one\ntwo\n"), New: sensitive.Secret("one\nthree\n")}
	p := planOf(plan.Configure{Application: "a", Options: []plan.Setting{key}})
	if got := printed(Options{}, func(out *Printer) { out.Plan(p) }); strings.Contains(got, "one") || !strings.Contains(got, sensitive.Mask) {
		t.Errorf("the secret is not masked:\n%s", got)
	}
}

func TestSizesAreAsShortAsTheyCanBe(t *testing.T) {
	for text, want := range map[string]string{
		"1,2048M": "2G", "ebs,1,1048576M": "ebs,1T", "3,1536M": "3,1536M", "11,1024M": "11,1G", "1": "1",
		"mem=4096M root-disk=100M tags=2048M": "mem=4G root-disk=100M tags=2048M", "mem=0M": "mem=0M",
	} {
		wantText(t, shortenSizes(text), want)
	}
}

func TestDifferencesReadAsSentences(t *testing.T) {
	web, private := object.Application("web"), model.Exposure{CIDRs: []string{"10.0.0.0/8"}}
	p := planOf()
	p.Layout.Misplaced = []layout.MisplacedUnit{{
		Unit: "web/0", Machine: object.MachineRef{ID: "0", Name: "node-a"}, To: "0", Wanted: object.MachineRef{ID: "1", Name: "node-b"},
	}}
	p.Differences = []plan.Difference{
		{Kind: plan.MisplacedUnit, Subject: object.Unit("web/0")},
		{Kind: plan.Narrowed, Subject: web, Aspect: plan.AspectExposure, Exposure: map[string]model.Exposure{"": private}},
		{Kind: plan.Unstated, Subject: web, Aspect: plan.AspectExposure, Exposure: map[string]model.Exposure{"admin": private}},
		{Kind: plan.Unstated, Subject: web, Aspect: plan.AspectConstraints, Old: sensitive.Plain(constraints.MustParse("mem=2G").String())},
	}
	wantText(t, printed(Options{}, func(out *Printer) { out.differences(p) }), `
Differences that deploy does not change
  web/0 is misplaced: it is on machine 0 (node-a), but "to: 0" means machine 1 (node-b)
  web is exposed only to 10.0.0.0/8, though the bundle says "expose: true"
  web is also exposed on endpoint admin to 10.0.0.0/8, which is not in the bundle
  web has the constraints mem=2G, which are not in the bundle
`)
}

func TestSummaryCountsAllButRemovals(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	var actions []plan.Action
	l := layout.Layout{
		Mappings:     []layout.MachineMapping{{ID: "0", Machine: object.MachineRef{ID: "4"}, Destination: 1, Reason: layout.Auto}},
		Destinations: []layout.Destination{{ID: 1, BundleMachine: "0"}, {ID: 2, Host: 1}, {ID: 3}, {ID: 4}},
	}
	for i, name := range names {
		unit := layout.Unit{Application: name, Destination: layout.DestinationID(i + 1)}
		l.Units = append(l.Units, unit)
		actions = append(actions, plan.Deploy{Application: name}, plan.AddUnits{Application: name, Units: []layout.Unit{unit}}, plan.Configure{Application: "old-" + name})
	}
	p := planOf(append(actions, plan.Remove{What: object.KindApplication, Objects: object.Named(object.KindApplication, []string{"w", "x", "y", "z"})})...)
	p.Layout = l
	wantText(t, printed(Options{Summary: true}, func(out *Printer) { out.Plan(p) }), `Model m

Bundle machines
  0  ->  4  auto  2 new units, 1 container

Other machines
  2 new units, on 2 machines

Changes
  + deploy 4 applications
  + add 4 units
  ~ configure (4): old-a, old-b, old-c, old-d
  - remove 4 applications: w, x, y, z

13 changes, adding 4 applications, 4 units, removing 4 applications.
0 new machines.
`)
}

func TestLossesSayWhatBecomesOfAHost(t *testing.T) {
	p := planOf(plan.Remove{What: object.KindMachine, Objects: []object.Object{object.Machine("3")}})
	p.Model.Cloud = model.Manual
	p.Losses.Machines = []plan.LostMachine{
		{Machine: object.MachineRef{ID: "1", Name: "n1"}, Foreign: true, HasContainers: true},
		{Machine: object.MachineRef{ID: "1/lxd/0"}},
		{Machine: object.MachineRef{ID: "2"}},
		{Machine: object.MachineRef{ID: "3"}, HasContainers: true},
	}
	wantText(t, printed(Options{Columns: 80}, func(out *Printer) { out.losses(p) }), `
Juju will also destroy
  container 1/lxd/0
  machine 2

Juju may also destroy
  machine 1 (n1), which Bundler has no record of creating
  That depends on the order in which Juju removes units and containers.
  Assume that every machine in this list will be destroyed.

A destroyed machine leaves the model and keeps its disks.
`)
}

func TestProblemOnManyLinesIsPrintedOnce(t *testing.T) {
	var problems diag.List
	for line := range 5 {
		problems.Error(diag.Pos{File: "b.yaml", Line: line + 1}, diag.UnknownSpace{Space: diag.NotAmong("x", []string{"oam"})})
	}
	problems.Error(diag.Pos{File: "b.yaml", Line: 2}, diag.UnknownSpace{Space: diag.NotAmong("y", nil)})
	problems.Error(diag.Pos{File: "b.yaml", Line: 9}, diag.UnknownSpace{Space: diag.NotAmong("y", nil)})
	wantText(t, printed(Options{}, func(p *Printer) { p.Problems(wording.All(problems)) }), `error: b.yaml:1: the model has no space "x"
  also on lines 2, 3, 4, 5
  hint: choose from oam
error: b.yaml:2: the model has no space "y"
error: b.yaml:9: the model has no space "y"
`)
}

func TestStepBeforeThePlanLeavesNoTrace(t *testing.T) {
	var s screen
	r := &Report{Out: New(&s, Options{}), Log: New(&s, Options{}), Format: Text, Size: func() (int, int) { return 80, 24 }}
	r.Doing("Connecting...")
	r.Doing("Reading...")
	wantText(t, strings.Join(s.lines, ""), "Reading...\n")
	r.Preview(planOf(), false)
	wantText(t, strings.Join(s.lines, ""), "Model m\n\nNo changes.\n")
}

func TestVerboseShowsEveryStep(t *testing.T) {
	got := printed(Options{}, func(log *Printer) {
		r := &Report{Out: log, Log: log, Format: Text, Verbose: true}
		p := planOf(plan.Record{}, plan.Configure{Application: "a"})
		r.Doing("Reading...")
		r.Planned(p, true)
		for _, c := range p.Changes {
			r.Changed(apply.Event{Change: c, State: apply.Started})
			r.Changed(apply.Event{Change: c, State: apply.Done})
		}
	})
	wantText(t, got, "Reading...\nstarted: update the record\ndone: update the record\nstarted: configure a\n[1/1] done: configure a\n")
}

func TestLargeLastStageIsCounted(t *testing.T) {
	stages := []plan.Stage{
		{Applications: []string{"mysql"}},
		{Applications: strings.Fields("a b c d e f"), Refreshed: []string{"c"}},
	}
	wantText(t, strings.TrimSpace(printed(Options{}, func(p *Printer) { p.stages(stages) })), `Stages
  1. mysql
      nothing to change
  2. the remaining 6 applications
      wait for stage 1 to be ready
      refresh c`)
}
