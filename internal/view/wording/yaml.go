package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func yamlFile(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.YAMLTooLarge:
		return messagef("cannot read the file: it is larger than the limit of %d MiB", r.MaxMiB)
	case diag.YAMLTooManyValues:
		return messagef("the file contains more than the limit of %d values", r.Max)
	case diag.YAMLTooManyDocuments:
		return messagef("the file contains more than the limit of %d documents", r.Max)
	case diag.YAMLTooDeep:
		return messagef("values nest deeper than the limit of %d levels", r.Max)
	case diag.YAMLPastLimit:
		return yamlPastLimit(r)
	case diag.YAMLMergesTooMuch:
		return messagef("with its merge keys expanded, the bundle exceeds the limit of %d values", r.Max)
	case diag.YAMLKeyNotScalar:
		return messagef("a key cannot be %s", yamlShapes[r.Got]).hintf("fill in a {{ template }} first, or quote it")
	case diag.YAMLMergeNotMapping:
		return messagef("the merge key << needs a mapping, not %s", yamlShapes[r.Got])
	case diag.YAMLDuplicateKey:
		twice := messagef("key %q is written twice, first on line %d", r.Key, r.FirstLine)
		if r.LastCounts {
			return twice.hintf("the last one counts")
		}
		return twice.hintf("join the two, or remove one")
	case diag.UnknownVariable:
		return messagef(`no anchored value under "variables" is named %q`, r.Name).suggest(r.Alternatives)
	case diag.VariableRedeclared:
		return messagef("variable %q is already set at %s, and this does not change it there", r.Name, r.FirstAt).
			hintf("to change it in every file, use --var %s=VALUE", r.Name)
	}
	return text{}
}

func yamlPastLimit(r diag.YAMLPastLimit) text {
	limit := fmt.Sprintf("%d values", r.MaxValues)
	if r.MaxMiB > 0 {
		limit = fmt.Sprintf("%d MiB", r.MaxMiB)
	}
	if r.Aliased {
		return messagef("with its aliases expanded, the bundle exceeds the limit of %s", limit)
	}
	return messagef("the bundle exceeds the limit of %s", limit)
}

var yamlShapes = map[diag.YAMLShape]string{
	diag.YAMLNull:    "nothing",
	diag.YAMLScalar:  "a single value",
	diag.YAMLList:    "a list",
	diag.YAMLMapping: "a mapping",
}
