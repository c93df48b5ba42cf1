package charm_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

func TestActionsKeepWhatTheirSchemasSayPlainly(t *testing.T) {
	const text = `
pause:
odd: {params: {loose: text, flagged: {type: string, required: true}}}
osd-out:
  description: Marks OSDs out.
  params:
    osds: {type: [string, integer], enum: [all, 1]}
    disks: {type: array, items: {type: string}}
  required: [osds]
`
	object, aString := []string{"object"}, charm.ParamSchema{Types: []string{"string"}}
	want := charm.Actions{
		"pause": {Types: object},
		"odd":   {Types: object, Properties: map[string]charm.ParamSchema{"loose": {}, "flagged": aString}},
		"osd-out": {Types: object, Required: []string{"osds"}, Properties: map[string]charm.ParamSchema{
			"osds":  {Types: []string{"string", "integer"}, Enum: []string{"all", "1"}},
			"disks": {Types: []string{"array"}, Items: &aString},
		}},
	}
	got, err := charm.ReadActions(strings.NewReader(text))
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestSchemaOfARecordedActionIsRead(t *testing.T) {
	data, err := os.ReadFile(bundletest.CorpusPath(t, "captured/rpc/action-specs-2021.json"))
	if err != nil {
		t.Fatal(err)
	}
	var reply struct {
		Response struct {
			Results []struct {
				Actions map[string]struct{ Params any }
			}
		}
	}
	if err := json.Unmarshal(data, &reply); err != nil {
		t.Fatal(err)
	}
	actions, aString := reply.Response.Results[0].Actions, charm.ParamSchema{Types: []string{"string"}}
	want := charm.ParamSchema{
		Types: []string{"object"}, Required: []string{"osd-devices"}, Properties: map[string]charm.ParamSchema{"bucket": aString, "osd-devices": aString},
	}
	if diff := cmp.Diff(want, charm.NewParamSchema(actions["add-disk"].Params)); diff != "" {
		t.Error(diff)
	}
	if choices := charm.NewParamSchema(actions["create-erasure-profile"].Params).Properties["failure-domain"].Enum; !slices.Contains(choices, "rack") {
		t.Errorf("failure-domain has the choices %q", choices)
	}
}
