package schema

import (
	"maps"
	"slices"
)

// Juju's generator reflects on Go types, and so misses what encoding/json makes
// of them. This file corrects the definitions. Two more differences hold
// everywhere, and the checker knows them: see shape.nullable and shape.Open.

const base64Format = "base64"

// marshalers gives the real shapes of the types that encode themselves.
var marshalers = definitions{
	"Macaroon":       mapOf(anything),
	"Number":         text,
	"Binary":         text,
	"ExpressionTree": listOf(anything),
	"Delta":          listOf(anything),
}

// byteFields are described as lists of integers, and sent in base64.
var byteFields = []string{"fingerprint", "secret-key", "creds", "metrics-credentials"}

// device is missing from Juju 3's schemas, where storage's type of the same Go
// name takes its place.
var device = &shape{
	Type:       "object",
	Properties: map[string]*shape{"Type": text, "Count": integer, "Attributes": mapOf(text)},
	Required:   []string{"Type", "Count", "Attributes"},
}

// availableTo says where Juju 3.6 serves a facade, since Juju 4's schema does not say.
func availableTo(facade string) []string {
	switch facade {
	case "ApplicationOffers", "Controller", "ModelManager", "UserManager":
		return []string{"controller-user"}
	case "Admin", "Bundle", "ModelConfig", "Pinger":
		return []string{"controller-user", "model-user"}
	}
	return []string{"model-user"}
}

func (defs definitions) correct() {
	for _, def := range defs {
		for name, property := range def.Properties {
			switch {
			case defs.embeds(def, name):
				delete(def.Properties, name)
				def.Required = slices.DeleteFunc(def.Required, func(required string) bool { return required == name })
			case property.Type == "array" && slices.Contains(byteFields, name):
				def.Properties[name] = &shape{Type: "string", Format: base64Format}
			}
		}
	}
	if deploy, ok := defs["ApplicationDeploy"]; ok {
		deploy.Properties["devices"] = mapOf(device)
	}
	if defs != nil {
		maps.Copy(defs, marshalers)
	}
}

// embeds reports whether a property is an embedded struct. That is listed under
// its type's name and again field by field, but only the fields are sent.
func (defs definitions) embeds(parent *shape, name string) bool {
	embedded, ok := defs[name]
	if !ok || parent.Properties[name].refName() != name {
		return false
	}
	for field, property := range embedded.Properties {
		// What the struct embeds in turn may or may not have been dropped yet.
		if parent.Properties[field] == nil && property.refName() != field {
			return false
		}
	}
	return true
}
