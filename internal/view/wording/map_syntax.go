package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

var mapEntryFaults = map[diag.MapEntryFault]string{
	diag.MapEntryForm:  `expected BUNDLE-ID=MACHINE, "existing", "auto" or @FILE`,
	diag.MapEntryID:    "the left side must be a bundle machine's number",
	diag.MapEntryEmpty: "the right side names no machine",
	diag.MapEntryUnit:  "expected a unit's name, such as unit:db/0",
	diag.MapEntryHost:  "expected a host's name, such as maas:node-9",
}

func mapSyntax(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.BadMapEntry:
		return messagef("cannot read %q: %s", r.Entry, mapEntryFaults[r.Fault])
	case diag.MapFileHasManyDocuments:
		return messagef("expected one YAML document")
	case diag.MapFileNotAMapping:
		return messagef(`expected a mapping with lines such as "0: node-7"`)
	case diag.MapKeywordNotBoolean:
		return messagef("%s must be true or false", r.Keyword)
	case diag.MapTargetNotScalar:
		return messagef("bundle machine %s needs one target, such as 4, node-7 or tag:ssd", r.BundleMachine)
	}
	return text{}
}
