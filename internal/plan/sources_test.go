package plan_test

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// history plans one run after another, and keeps what each writes to the record.
type history struct {
	t      *testing.T
	model  string
	name   string
	record record.Record
}

// overlay is a file's name and its text.
type overlay [2]string

const (
	oneUnit = "applications: {db: {charm: db, num_units: 1}, web: {charm: web, num_units: 1}}"
	// threeUnits is on a machine that nothing would take away.
	threeUnits = "machines: {0: {units: [db/0, db/1, db/2, web/0, other/0]}}\napplications: {cache: {}}"
)

var (
	ha          = overlay{"ha.yaml", "applications: {db: {num_units: 3}, cache: {charm: cache}}"}
	passwords   = overlay{"passwords.yaml", "applications: {db: {options: {motd: hi}}}"}
	placeholder = overlay{"retired.yaml", "{}"}
)

func (h *history) run(prune bool, overlays ...overlay) *plan.Plan {
	h.t.Helper()
	read := func(name, text string) bundle.Source {
		source, err := bundle.Read(name, strings.NewReader(text), ".")
		if err != nil {
			h.t.Fatal(err)
		}
		return source
	}
	var options load.Options
	for _, o := range overlays {
		options.Overlays = append(options.Overlays, read(o[0], o[1]))
	}
	b, _, problems := load.Bundle(read("bundle.yaml", oneUnit), options)
	if problems.Errors() > 0 {
		h.t.Fatal(wording.Lines(problems))
	}
	snapshot := modeltest.Parse(h.t, h.model)
	snapshot.Record = h.record.Clone()
	p := deploy(h.t, plan.Input{Bundle: b, Model: snapshot, Options: plan.Options{Name: h.name, Prune: prune}})
	h.record = h.record.Clone()
	for _, c := range p.Changes {
		if edit, edits := c.Action.(plan.Record); edits && p.Problems.Errors() == 0 {
			edit.Edit(&h.record)
		}
	}
	return p
}

func TestWhatAnOverlaySuppliedIsPrunedOnlyWithOneThatStandsForIt(t *testing.T) {
	for name, test := range map[string]struct {
		first, later []overlay
		pruned       bool
	}{
		"forgotten":                        {[]overlay{ha}, nil, false},
		"an empty file of the same name":   {[]overlay{ha}, []overlay{{"ha.yaml", ""}}, false},
		"another overlay in its place":     {[]overlay{ha}, []overlay{passwords}, false},
		"another that sets only the count": {[]overlay{ha}, []overlay{{"small.yaml", "applications: {db: {num_units: 2}}"}}, false},
		"one that was always there too": {
			[]overlay{{"small.yaml", "applications: {db: {num_units: 2}}"}, ha}, []overlay{{"small.yaml", "applications: {db: {num_units: 2}}"}}, false,
		},
		"one of two with the same name": {
			[]overlay{{"a/site.yaml", ha[1]}, {"b/site.yaml", "applications: {web: {num_units: 1}}"}}, []overlay{{"b/site.yaml", "applications: {web: {num_units: 1}}"}}, false,
		},
		"a namesake that supplied nothing": {
			[]overlay{{"a/site.yaml", ha[1]}, {"b/site.yaml", passwords[1]}}, []overlay{{"b/site.yaml", passwords[1]}}, false,
		},
		"a namesake that has changed": {
			[]overlay{{"a/site.yaml", ha[1]}, {"b/site.yaml", "applications: {web: {num_units: 1}}"}}, []overlay{{"b/site.yaml", passwords[1]}}, false,
		},
		"a placeholder that was always there":      {[]overlay{placeholder, ha}, []overlay{placeholder}, false},
		"one placeholder for two that are missing": {[]overlay{ha, passwords}, []overlay{placeholder}, false},

		"the same name, edited":             {[]overlay{ha}, []overlay{{"ha.yaml", passwords[1]}}, true},
		"the same name, moved":              {[]overlay{ha}, []overlay{{"site/ha.yaml", passwords[1]}}, true},
		"renamed, with something else":      {[]overlay{ha}, []overlay{{"new.yaml", "applications: {cache: {charm: cache}}"}}, true},
		"retired beside an old placeholder": {[]overlay{placeholder, ha}, []overlay{placeholder, {"new.yaml", "{}"}}, true},
		"both of one name, one edited": {
			[]overlay{{"a/site.yaml", ha[1]}, {"b/site.yaml", passwords[1]}}, []overlay{{"a/site.yaml", passwords[1]}, {"b/site.yaml", passwords[1]}}, true,
		},
		"retired": {[]overlay{ha, passwords}, []overlay{placeholder, passwords}, true},
	} {
		for _, deployment := range []string{"shop", ""} {
			t.Run(name+"/"+deployment, func(t *testing.T) {
				h := &history{t: t, model: threeUnits, name: deployment}
				h.run(false, test.first...)
				// A run in between, which removes nothing, must not lower the guard.
				h.run(false, test.later...)
				p := h.run(true, test.later...)
				if refused := strings.Contains(wording.Lines(p.Problems), "error: --prune: this run does not have overlay"); refused == test.pruned || !p.NeedsConsent() {
					t.Errorf("pruned should be %t, but the plan is %q with:\n%s", test.pruned, summary(p), wording.Lines(p.Problems))
				}
			})
		}
	}
}

func TestUnitCountAloneDoesNotLetAnApplicationGo(t *testing.T) {
	h := &history{t: t, model: threeUnits, name: "shop"}
	h.run(false, overlay{"prod.yaml", "applications: {db: {num_units: 3}, cache: {charm: cache}}"})
	if p := h.run(true, overlay{"scale.yaml", "applications: {db: {num_units: 4}}"}); !strings.Contains(wording.Lines(p.Problems), "prod.yaml, which supplied application cache") {
		t.Errorf("the plan is %q with:\n%s", summary(p), wording.Lines(p.Problems))
	}
}

func TestBundleThatSharesAnApplicationLeavesAnUnnamedOnesGuard(t *testing.T) {
	h := &history{t: t, model: threeUnits}
	h.run(false, ha)
	// The named bundle has db, and lacks web.
	h.name = "monitoring"
	lessWeb := overlay{"less.yaml", "applications: {web: null}"}
	if p := h.run(false, lessWeb); strings.Contains(wording.Lines(p.Problems), "ha.yaml") {
		t.Errorf("the named bundle is told of the other's overlay:\n%s", wording.Lines(p.Problems))
	}
	if p := h.run(true, lessWeb); !strings.Contains(wording.Lines(p.Problems), "a bundle with no name was deployed with overlay ha.yaml") {
		t.Errorf("the named bundle's prune is %q with:\n%s", summary(p), wording.Lines(p.Problems))
	}
	if sources := h.record.SourcesOf("", []string{"db", "web"}); len(sources) != 1 {
		t.Errorf("the unnamed bundle has the sources %v", sources)
	}
}

func TestRetiredOverlayGuardsUntilItsUnitsHaveGone(t *testing.T) {
	h := &history{t: t, model: threeUnits, name: "shop"}
	h.run(false, ha)
	h.run(false, placeholder)
	if p := h.run(true); p.Problems.Errors() == 0 {
		t.Errorf("without the placeholder, the plan is %q", summary(p))
	}
	h.run(true, placeholder)
	h.model = "machines: {0: {units: [db/0, web/0]}}"
	if p := h.run(true); len(p.Changes)+len(p.Problems) > 0 {
		t.Errorf("once it has been pruned, a run has %d changes and:\n%s", len(p.Changes), wording.Lines(p.Problems))
	}
}

func TestPlaceholderThatIsLeftInPlaceRetiresNothingMore(t *testing.T) {
	for name, between := range map[string][]overlay{"it retired another": {ha, passwords}, "it came later": {ha}} {
		h := &history{t: t, model: threeUnits, name: "shop"}
		h.run(false, between...)
		h.run(false, ha, placeholder)
		if p := h.run(false, ha, placeholder); len(p.Changes) > 0 {
			t.Errorf("%s: an unchanged bundle has %d changes", name, len(p.Changes))
		}
		if p := h.run(true, placeholder); !strings.Contains(wording.Lines(p.Problems), "error: --prune: this run does not have overlay ha.yaml") {
			t.Errorf("%s: the plan is %q with:\n%s", name, summary(p), wording.Lines(p.Problems))
		}
		if p := h.run(false, ha); len(p.Changes)+len(p.Problems) > 0 {
			t.Errorf("%s: without it, a run has %d changes and:\n%s", name, len(p.Changes), wording.Lines(p.Problems))
		}
	}
}

func TestStandingPlaceholderOutlastsARunWithoutIt(t *testing.T) {
	h := &history{t: t, model: threeUnits, name: "shop"}
	h.run(false, ha, placeholder)
	h.run(false, passwords)
	if p := h.run(true, passwords, placeholder); p.Problems.Errors() == 0 {
		t.Errorf("the plan is %q", summary(p))
	}
}

func TestPlaceholderIsNotUsedUpByARunThatHadTooFew(t *testing.T) {
	h := &history{t: t, model: threeUnits, name: "shop"}
	h.run(false, ha, passwords)
	h.run(false, placeholder)
	if p := h.run(true, placeholder, overlay{"second.yaml", "{}"}); p.Problems.Errors() > 0 || !p.NeedsConsent() {
		t.Errorf("the plan is %q with:\n%s", summary(p), wording.Lines(p.Problems))
	}
}

func TestFirstFormatKeepsItsRuleAndIsNotRewrittenForNothing(t *testing.T) {
	firstFormat := func() *history {
		deployment := record.Deployment{Name: "shop", Applications: []string{"cache", "db", "web"}, Overlays: 1}
		return &history{t: t, model: threeUnits, name: "shop", record: record.Record{Deployments: map[string]record.Deployment{"shop": deployment}}}
	}
	if p := firstFormat().run(false, ha); len(p.Changes) > 0 {
		t.Errorf("an unchanged bundle has %d changes", len(p.Changes))
	}
	h := firstFormat()
	h.run(false)
	if p := h.run(true); !strings.Contains(wording.Lines(p.Problems), "was deployed with 1 overlay, and this run has 0") {
		t.Errorf("with the overlay forgotten twice, the plan is %q with:\n%s", summary(p), wording.Lines(p.Problems))
	}
	h.run(false, passwords)
	if p := h.run(true); p.Problems.Errors() == 0 {
		t.Errorf("after a run with another overlay, the plan is %q", summary(p))
	}
	h.run(false, ha, passwords)
	if p := h.run(true, passwords); !strings.Contains(wording.Lines(p.Problems), "does not have overlay ha.yaml") {
		t.Errorf("after a run that changed something, the plan is %q with:\n%s", summary(p), wording.Lines(p.Problems))
	}
}
