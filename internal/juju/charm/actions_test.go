package charm_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
