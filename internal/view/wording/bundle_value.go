package wording

import (
	"cmp"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func bundleValue(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.WrongValueShape:
		return wrongValueShape(bundleValueName(r.Value), r.Want, r.Got)
	case diag.UnreadableValue:
		return messagef("cannot read %s %q: %s", bundleFieldName(r.Field), r.Text, r.Cause)
	case diag.UnreadableConstraints:
		return messagef("cannot read constraints: %s", r.Cause).hintf(`write them like "cores=2 mem=4G"`)
	case diag.EmptyListItem:
		return messagef("the %s is empty", bundleFieldName(r.Field))
	case diag.ValueNotBoolean:
		return messagef("%s must be true or false", bundleFieldName(r.Field))
	case diag.ValueNotUTF8:
		return messagef("%s is not UTF-8 text", bundleValueName(r.Value)).hintf("use include-base64:// for binary data")
	case diag.IncludeFailed:
		return messagef("cannot include a file in %s: %s", bundleValueName(r.Value), r.Cause)
	case diag.InvalidDirectiveName:
		if r.Field == diag.DeviceDirectiveField {
			return messagef("device name %q is not valid", r.Name).hintf(jujuNameRule)
		}
		return messagef("storage name %q is not valid", r.Name).hintf(jujuNameRule)
	case diag.UnnamedResource:
		return messagef("the resource has no name")
	case diag.InvalidAnnotationKey:
		if r.Key == "" {
			return messagef("an annotation has an empty key, which Juju refuses")
		}
		return messagef("annotation key %q contains a dot, which Juju refuses", r.Key).hintf("use a hyphen")
	}
	return text{}
}

func wrongValueShape(what string, want, got diag.YAMLShape) text {
	wrong := messagef("%s must be %s, not %s", what, yamlShapes[want], yamlShapes[got])
	switch {
	case want == diag.YAMLScalar:
		return wrong.hintf(`quote text that contains brackets or ": ", or write it as a block after "|"`)
	case want == diag.YAMLMapping && got == diag.YAMLScalar:
		return wrong.hintf(`write "key: value", with a space after the colon`)
	case want == diag.YAMLMapping:
		return wrong.hintf(`write "key: value" lines, with no dashes`)
	}
	return wrong
}

func bundleValueName(value diag.BundleValue) string {
	switch value.Field {
	case diag.AnnotationField, diag.ModelConfigField, diag.OptionField, diag.ParameterField, diag.PoolAttributeField, diag.ResourceField, diag.SecretKeyField:
		return fmt.Sprintf("%s %q", bundleFieldName(value.Field), value.Key)
	}
	return bundleFieldName(value.Field)
}

func bundleFieldName(field diag.BundleField) string {
	return cmp.Or(bundleFieldNames[field], string(field))
}

// bundleFieldNames has the fields that a message does not spell as they are.
var bundleFieldNames = map[diag.BundleField]string{
	diag.BundleTypeField:       "bundle type",
	diag.CIDRField:             "CIDR",
	diag.ConstraintField:       "a constraint",
	diag.DeviceDirectiveField:  "device directive",
	diag.ModelConfigField:      "model-config key",
	diag.PoolAttributeField:    "pool attribute",
	diag.OfferURLField:         "offer URL",
	diag.SecretContentField:    "a secret's content",
	diag.SecretKeyField:        "secret key",
	diag.StorageDirectiveField: "storage directive",
}
