package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Param is one parameter of an action.
type Param struct {
	Name string
	// Written is how the bundle spells it, which is the same whether or not the charm
	// could be read. JSON has the type that the charm gives it.
	Written, JSON sensitive.Value
	// Secrets are the scalars in it that are secret.
	Secrets []sensitive.Value
}

// secretsOfParams returns each secret both as it is and as it is sent.
func secretsOfParams(params []Param) []sensitive.Value {
	var secrets []sensitive.Value
	for _, p := range params {
		for _, secret := range p.Secrets {
			secrets = append(secrets, secret, sensitive.Secret(jsonString(secret.Reveal())))
		}
	}
	return secrets
}

// optionTypes gives the option type that reads each of JSON's scalars, but for strings.
var optionTypes = map[string]string{"integer": "int", "number": model.FloatType, "boolean": "boolean"}

// paramReader gives an action's parameters their types, and gathers what does not fit.
type paramReader struct {
	of       diag.ActionRef
	problems diag.List
}

func readParams(run RunAction, stated bundle.Action, schema charm.ParamSchema) ([]Param, diag.List) {
	r := &paramReader{of: diag.ActionRef{Application: run.Application, Action: run.Name}}
	r.checkNames("", stated.At, stated.Params, schema)
	var params []Param
	for name, value := range natural.All(stated.Params) {
		written, encoded := value.Written(), r.encode(name, value, schema.Properties[name])
		params = append(params, Param{Name: name, Written: written, JSON: written.WithText(encoded), Secrets: value.Secrets()})
	}
	return params, r.problems
}

// checkNames is stricter than Juju, which hands most charms a parameter that they do not declare.
func (r *paramReader) checkNames(prefix string, at diag.Pos, given map[string]bundle.Param, schema charm.ParamSchema) {
	declared := natural.Keys(schema.Properties)
	for _, name := range filter.Without(natural.Keys(given), declared) {
		unknown := diag.NotAmong(name, declared)
		unknown.Name = prefix + name
		r.problems.Error(given[name].At, diag.UnknownParameter{ActionRef: r.of, Parameter: unknown})
	}
	for _, name := range filter.Without(schema.Required, natural.Keys(given)) {
		r.problems.Error(at, diag.MissingParameter{ActionRef: r.of, Parameter: prefix + name})
	}
}

// encode returns a value as JSON. path is its name, with those of the values around it.
func (r *paramReader) encode(path string, value bundle.Param, schema charm.ParamSchema) string {
	var parts []string
	switch value.Kind {
	case yamltree.List:
		r.checkType(path, value, schema, "array")
		var ofItems charm.ParamSchema
		if schema.Items != nil {
			ofItems = *schema.Items
		}
		for i, item := range value.Items {
			parts = append(parts, r.encode(fmt.Sprintf("%s[%d]", path, i), item, ofItems))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case yamltree.Mapping:
		r.checkType(path, value, schema, "object")
		if len(schema.Properties) > 0 {
			r.checkNames(path+".", value.At, value.Entries, schema)
		}
		for key, entry := range natural.All(value.Entries) {
			parts = append(parts, jsonString(key)+":"+r.encode(path+"."+key, entry, schema.Properties[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	text, jsonType := typeScalar(value.Text, schema)
	if r.checkType(path, value, schema, jsonType) && len(schema.Enum) > 0 && !slices.Contains(schema.Enum, text) {
		r.problems.Error(value.At, diag.ParameterNotAllowed{ActionRef: r.of, Parameter: path, Allowed: diag.Shorten(schema.Enum)})
	}
	if jsonType == "string" {
		return jsonString(text)
	}
	return text
}

func (r *paramReader) checkType(path string, value bundle.Param, schema charm.ParamSchema, jsonType string) bool {
	fits := len(schema.Types) == 0 || slices.Contains(schema.Types, jsonType)
	if !fits {
		r.problems.Error(value.At, diag.WrongParameterType{ActionRef: r.of, Parameter: path, Types: schema.Types})
	}
	return fits
}

// typeScalar returns text in the first of a schema's types that it suits, or else as a
// string. Where the schema leaves a choice, only text without quotes is anything else.
func typeScalar(text bundle.Text, schema charm.ParamSchema) (spelt, jsonType string) {
	types := schema.Types
	if len(types) == 0 {
		types = []string{"integer", "number", "boolean"}
	}
	mayBeString := len(schema.Types) == 0 || slices.Contains(types, "string")
	for _, jsonType := range types {
		if optionType := optionTypes[jsonType]; optionType != "" && (text.Bare || !mayBeString) {
			if value, fits := coerce(text, optionType); fits {
				return value.Reveal(), jsonType
			}
		}
	}
	return text.Content.Reveal(), "string"
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}
