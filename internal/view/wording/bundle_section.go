package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func bundleSection(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.BundleWithoutApplications:
		return messagef("the bundle has no applications")
	case diag.MalformedSection:
		return wrongValueShape("the "+bundleSectionName(r.Section), diag.YAMLMapping, r.Got)
	case diag.InvalidSectionName:
		return invalidSectionName(r)
	case diag.UnknownSectionKey:
		return messagef("unknown %s key %q is ignored wherever it is used", bundleSectionName(r.Section), r.Key)
	case diag.RefusedSectionKey:
		return messagef("unknown key %q", r.Key).hintf("the keys here are %s", english.Join(r.Known))
	case diag.MisspeltSectionKey:
		format := "unknown %s key %q"
		if r.Ignored {
			format += " is ignored"
		}
		return messagef(format, bundleSectionName(r.Section), r.Key).hintf("did you mean %q?", r.Intended)
	case diag.OverlayRemovesUnknown:
		return messagef("the overlay removes %s %q, which is not in the bundle", bundleSectionName(r.Section), r.Name).
			suggest(r.Alternatives)
	case diag.ServicesReadAsApplications:
		return messagef(`"services" is read as "applications"`)
	}
	return text{}
}

const jujuNameRule = "use lower-case letters, digits and hyphens, start with a letter, and have a letter after each hyphen"

func invalidSectionName(r diag.InvalidSectionName) text {
	switch r.Section {
	case diag.MachineSection:
		return messagef("machine ID %q is not valid", r.Name).
			hintf("use a number with no leading zero, and map it to a host with --map-machines")
	case diag.SecretSection:
		return messagef("secret name %q is not valid", r.Name).hintf(`write the name alone here, and "secret:NAME" in an option`)
	}
	return messagef("%s name %q is not valid", bundleSectionName(r.Section), r.Name).hintf(jujuNameRule)
}

func bundleSectionName(section diag.BundleSection) string {
	switch section {
	case diag.ExposureSection:
		return "exposed endpoint"
	case diag.PoolSection:
		return "storage pool"
	case diag.ActionsSection:
		return "actions entry"
	}
	return string(section)
}
