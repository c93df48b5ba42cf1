package diag

var yamlSyntaxReasons = []Reason{
	YAMLUndecodable{}, YAMLInvalidUTF8{}, YAMLControlCharacter{}, YAMLInvisibleInLine{}, YAMLInvisibleInKey{},
	YAMLTabIndent{}, YAMLCodeFence{}, YAMLSlashComment{}, YAMLUndefinedAlias{}, YAMLRecursiveAlias{},
	YAMLCustomTag{}, YAMLInvalidBinary{}, YAMLUnparsable{},
}

// YAMLUndecodable is a file that is not in the encoding that its byte-order mark names.
type YAMLUndecodable struct {
	IsReason
	Cause string
}

// YAMLInvalidUTF8 is a line in another encoding, in a file with no byte-order mark.
type YAMLInvalidUTF8 struct{ IsReason }

// YAMLControlCharacter is a character that YAML forbids, as in UTF-16 with no byte-order mark.
type YAMLControlCharacter struct{ IsReason }

// YAMLInvisibleInLine is a line that does not parse, and has a character that cannot be seen.
type YAMLInvisibleInLine struct{ IsReason }

// YAMLInvisibleInKey is a key that parses, but has a character that cannot be seen.
type YAMLInvisibleInKey struct{ IsReason }

// YAMLTabIndent is a line that does not parse, and has a tab before its text.
type YAMLTabIndent struct{ IsReason }

// YAMLCodeFence is a line of backticks that was copied from Markdown with the text.
type YAMLCodeFence struct{ IsReason }

// YAMLSlashComment is a comment that starts with // or /*.
type YAMLSlashComment struct{ IsReason }

// YAMLUndefinedAlias is an alias with no anchor before it. Its name may be a password, and is left out.
type YAMLUndefinedAlias struct{ IsReason }

// YAMLRecursiveAlias is an alias inside the value of its own anchor.
type YAMLRecursiveAlias struct{ IsReason }

// YAMLCustomTag is a tag that YAML does not define, such as !include.
type YAMLCustomTag struct{ IsReason }

// YAMLInvalidBinary is a value tagged !!binary that cannot be decoded.
type YAMLInvalidBinary struct{ IsReason }

// YAMLUnparsable is any other text that the YAML library refuses.
type YAMLUnparsable struct {
	IsReason
	Cause string
	// Likely is empty if the cause points to no particular mistake.
	Likely YAMLMistake
	// QuoteOpenedOn is the earlier line whose quote is still open where this one starts, or 0.
	QuoteOpenedOn int
}

// YAMLMistake is what a syntax error usually comes from.
type YAMLMistake string

// The mistakes.
const (
	YAMLBadIndent          YAMLMistake = "bad-indent"
	YAMLStrayColon         YAMLMistake = "stray-colon"
	YAMLMissingColon       YAMLMistake = "missing-colon"
	YAMLOpenQuote          YAMLMistake = "open-quote"
	YAMLOpenBracket        YAMLMistake = "open-bracket"
	YAMLLeadingPunctuation YAMLMistake = "leading-punctuation"
	YAMLBadEscape          YAMLMistake = "bad-escape"
)
