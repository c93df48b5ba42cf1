package charm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const backupAction = `
backup:
  required: [to]
  params:
    to: {type: string, pattern: "^/"}
    copies: {type: integer, default: 1, minimum: 1, maximum: 3}
    kind: {enum: [full, partial]}
    tables: {type: array, items: {type: string}}
    zip: {type: object, properties: {level: {default: 6}}}
`

func backupSchema(t *testing.T) Schema {
	t.Helper()
	actions, err := ParseActions(backupAction)
	if err != nil {
		t.Fatal(err)
	}
	return actions.Closed()["backup"].Schema
}

func TestAnActionBecomesASchema(t *testing.T) {
	actions, err := ParseActions("{bare: , open: {description: d, additionalProperties: true, parallel: true}}")
	if err != nil {
		t.Fatal(err)
	}
	for want, schema := range map[string]Schema{
		`{"description":"No description","properties":{},"title":"bare","type":"object"}`:                              actions["bare"].Schema,
		`{"additionalProperties":false,"description":"No description","properties":{},"title":"bare","type":"object"}`: actions.Closed()["bare"].Schema,
		`{"additionalProperties":true,"description":"d","properties":{},"title":"open","type":"object"}`:               actions.Closed()["open"].Schema,
	} {
		if got := compact(schema); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadActionsAreRefused(t *testing.T) {
	for _, text := range []string{"Backup: {}", "a: {required: to}", "a: {params: [to]}", "a: {params: {1: {}}}", "[a]"} {
		if _, err := ParseActions(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestParametersAreChecked(t *testing.T) {
	schema := backupSchema(t)
	for given, want := range map[string]string{
		`{"to":"/a","copies":2}`:   "<nil>",
		`null`:                     `validation failed: (root) : "to" property is missing and required, given {}`,
		`{"to":"/a","x":1}`:        `(root) : additional property "x" is not allowed, given {"to":"/a","x":1}`,
		`{"to":"a","copies":1.5}`:  `(root).copies : must be of type integer, given 1.5; (root).to : does not match pattern '^/', given "a"`,
		`{"to":"/a","copies":4}`:   `must be lower than 3`,
		`{"to":"/a","copies":0}`:   `must be greater than 1`,
		`{"to":"/a","kind":"all"}`: `must match one of the enum values ["full","partial"]`,
		`{"to":"/a","tables":[1]}`: `(root).tables.0 : must be of type string`,
	} {
		var p Parameters
		if err := json.Unmarshal([]byte(given), &p); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(schema.Check(p)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestParametersGetTheirDefaults(t *testing.T) {
	const want = `{"copies":1,"to":"<a>","zip":{"level":6}}`
	if got := backupSchema(t).WithDefaults(Parameters{"to": "<a>"}).String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
