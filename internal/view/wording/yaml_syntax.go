package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func yamlSyntax(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.YAMLUndecodable:
		return messagef("cannot decode the file: %s", r.Cause).hintf("save the file as UTF-8")
	case diag.YAMLInvalidUTF8:
		return messagef("the line is not valid UTF-8").hintf("save the file as UTF-8")
	case diag.YAMLControlCharacter:
		return messagef("the line contains a control character").hintf("remove it, or save the file as UTF-8")
	case diag.YAMLInvisibleInLine:
		return messagef("the line contains a non-breaking space or an invisible character").hintf("type the line again")
	case diag.YAMLInvisibleInKey:
		return messagef("the key contains a non-breaking space or an invisible character").hintf("type the line again, with plain spaces")
	case diag.YAMLTabIndent:
		return messagef("the line is indented with a tab, which YAML forbids").hintf("indent with spaces")
	case diag.YAMLCodeFence:
		return messagef("the line is a Markdown code fence").hintf("remove it")
	case diag.YAMLSlashComment:
		return messagef("the line is not a YAML comment").hintf("start it with #")
	case diag.YAMLUndefinedAlias:
		return messagef("the alias refers to an anchor that is not defined").
			hintf("define the anchor earlier, or quote a value that starts with *")
	case diag.YAMLRecursiveAlias:
		return messagef("the alias refers to a value that contains it")
	case diag.YAMLCustomTag:
		return messagef("the value has a YAML tag, which bundles do not use").hintf("quote a value that starts with !")
	case diag.YAMLInvalidBinary:
		return messagef("the !!binary value is not valid base64")
	case diag.YAMLUnparsable:
		return messagef("cannot parse YAML: %s", r.Cause).hintf("%s", unparsableHint(r))
	}
	return text{}
}

func unparsableHint(r diag.YAMLUnparsable) string {
	likely := yamlMistakeHints[r.Likely]
	if r.QuoteOpenedOn == 0 {
		return likely
	}
	hint := fmt.Sprintf("a quote that opens on line %d continues to this line", r.QuoteOpenedOn)
	if likely != "" {
		hint += "; if that is intended, " + likely
	}
	return hint
}

var yamlMistakeHints = map[diag.YAMLMistake]string{
	diag.YAMLBadIndent:          "check the indentation of this line and the one before, and their quotes",
	diag.YAMLStrayColon:         `check the indentation, and quote a value that contains ": "`,
	diag.YAMLMissingColon:       "a key needs a colon and then a space",
	diag.YAMLOpenQuote:          "a quote is not closed",
	diag.YAMLOpenBracket:        "a bracket is not closed, or a comma is missing",
	diag.YAMLLeadingPunctuation: "quote a value that starts with punctuation",
	diag.YAMLBadEscape:          "use single quotes around a value that contains a backslash",
}
