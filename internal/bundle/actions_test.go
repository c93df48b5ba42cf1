package bundle_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/render"
)

const twoApplications = "applications: {a: {charm: a}, b: {charm: b}}\n"

func withActions(section string) string {
	return twoApplications + "actions: " + section + "\n"
}

func TestActionsAreReadAndMergedByTrigger(t *testing.T) {
	both := withActions("{a: {before-refresh: prepare, before-remove: {run: drain, with: {osds: all}}}}")
	runScenarios(t, []scenario{
		{name: "a name alone", text: withActions("{a: {before-remove: {run: drain, with: {}}}}"), want: withActions("{a: {before-remove: drain}}")},
		{name: "an overlay replaces one whole", text: both, overlays: []string{"actions: {a: {before-remove: pause}}"},
			want: withActions("{a: {before-refresh: prepare, before-remove: pause}}")},
		{name: "an overlay asks for none", text: both, overlays: []string{"actions: {a: {before-refresh: null, before-remove: null}}"},
			want: withActions("{a: {before-refresh: null, before-remove: null}}")},
		{name: "an overlay drops the entry", text: both, overlays: []string{"actions: {a: null}"}, want: twoApplications},
		{name: "an overlay drops the application", text: both, overlays: []string{"applications: {a: null}"}, want: "applications: {b: {charm: b}}"},
		{name: "a home for anchors", text: "actions: {retries: &n 3}\napplications: {a: {charm: a, options: {p: *n}}}",
			want: "applications: {a: {charm: a, options: {p: 3}}}"},
		{name: "another trigger", text: withActions("{a: {after-refresh-ends: x}}"), problems: []string{`error: b.yaml:2: unknown key "after-refresh-ends"`}},
		{name: "a misspelt trigger", text: withActions("{a: {before_remove: x}}"), problems: []string{`error: b.yaml:2: unknown actions entry key "before_remove"`}},
		{name: "parameters beside the name", text: withActions("{a: {before-remove: {run: drain, osds: all}}}"), problems: []string{`error: b.yaml:2: unknown key "osds"`}},
		{name: "commas without quotes", text: withActions("{a: {before-remove: {run: drain, with: {osds: osd.1,osd.2}}}}"),
			problems: []string{"error: b.yaml:2: a parameter of the action has no value"}},
		{name: "no name", text: withActions("{a: {before-remove: {with: {osds: all}}}}"), problems: []string{"error: b.yaml:2: before-remove names no action"}},
		{name: "a list of actions", text: withActions("{a: {before-remove: [x, y]}}"), problems: []string{"error: b.yaml:2: before-remove must be"}},
		{name: "a misspelt section", text: twoApplications + "action: {a: {before-remove: x}}", problems: []string{`error: b.yaml:2: unknown bundle key "action"`}},
		{name: "a key that only looks like it", text: twoApplications + "options: {source: ppa}", problems: []string{`warning: b.yaml:2: unknown bundle key "options" is ignored`}},
	})
}

func TestActionsAreRenderedAsTheyWereWritten(t *testing.T) {
	const want = `applications:
  a:
    charm: a
actions:
  a:
    before-refresh: null
    before-remove:
      run: drain
      with:
        disks: [1, "2", {at: 'a, b'}]
        wait: 30
`
	text, problems := render.Bundle(loadtest.MustLoad(t, want), false)
	if string(text) != want {
		t.Errorf("got:\n%s", text)
	}
	bundletest.CheckProblems(t, problems, "warning: b.yaml:5: juju deploy does not know the actions section")
}
