package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func yamlFile(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.YAMLTooLarge:
		return messagef("cannot read the file: it is larger than the limit of %d MiB", r.MaxMiB)
	case diag.YAMLTooManyValues:
		return messagef("the file holds more than the limit of %d values", r.Max)
	case diag.YAMLTooManyDocuments:
		return messagef("the file holds more than the limit of %d documents", r.Max)
	case diag.YAMLTooDeep:
		return messagef("values nest deeper than the limit of %d levels", r.Max)
	case diag.YAMLExpandsTooFar:
		return messagef("with its aliases expanded, the bundle passes the limit of %d values or %d MiB", r.MaxValues, r.MaxMiB)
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

var yamlShapes = map[diag.YAMLShape]string{
	diag.YAMLNull:    "nothing",
	diag.YAMLScalar:  "a single value",
	diag.YAMLList:    "a list",
	diag.YAMLMapping: "a mapping",
}
