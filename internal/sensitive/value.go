// Package sensitive keeps secrets out of output. A Value that is secret shows a
// mask wherever it is printed, encoded or logged.
package sensitive

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unique"
)

// Mask is what a secret shows in place of its text.
const Mask = "(secret)"

// Value is text that may be secret. Only Reveal returns a secret's text. The
// zero Value is empty and not secret, and Values can be compared with ==.
type Value struct {
	plain string
	// secret is a handle because fmt cannot call the methods of a Value in an
	// unexported field. It prints the fields instead, and a handle is an address.
	secret unique.Handle[string]
}

// Plain returns a Value that may be shown.
func Plain(text string) Value {
	return Value{plain: text}
}

// Secret returns a Value that shows only a mask.
func Secret(text string) Value {
	return Value{secret: unique.Make(text)}
}

// IsSecret reports whether the value is masked.
func (v Value) IsSecret() bool {
	return v.secret != unique.Handle[string]{}
}

// Reveal returns the text, even if it is secret.
func (v Value) Reveal() string {
	if v.IsSecret() {
		return v.secret.Value()
	}
	return v.plain
}

// WithText returns another text that is secret if v is.
func (v Value) WithText(text string) Value {
	if v.IsSecret() {
		return Secret(text)
	}
	return Plain(text)
}

// Equal reports whether two values have the same text and the same secrecy.
func (v Value) Equal(other Value) bool {
	return v == other
}

// String returns the text, or Mask for a secret. An empty secret is shown as
// empty, so that an operator can see that a password is missing.
func (v Value) String() string {
	if v.IsSecret() && v.Reveal() != "" {
		return Mask
	}
	return v.plain
}

// Format applies any of fmt's verbs to the result of String.
func (v Value) Format(state fmt.State, verb rune) {
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), v.String())
}

// MarshalText gives JSON and YAML encoders the result of String.
func (v Value) MarshalText() ([]byte, error) {
	return []byte(v.String()), nil
}

// UnmarshalText reads what MarshalText wrote. A secret's text was never written,
// so Mask becomes a secret whose text is Mask: it can be shown, but not applied.
func (v *Value) UnmarshalText(text []byte) error {
	*v = Plain(string(text))
	if string(text) == Mask {
		*v = Secret(Mask)
	}
	return nil
}

// Redact masks the secrets among values wherever a message holds them, quoted
// or not. It is for the errors of a server, which may repeat what it was sent.
func Redact(message string, values ...Value) string {
	return Redactor(values...)(message)
}

// Redactor returns Redact for some values, ready for many messages.
func Redactor(values ...Value) func(message string) string {
	var spellings []string
	for _, value := range values {
		// An included file ends in a newline, which whoever repeats it may drop.
		for _, text := range []string{value.Reveal(), strings.TrimSpace(value.Reveal())} {
			if value.IsSecret() && text != "" {
				quoted := strconv.Quote(text)
				spellings = append(spellings, quoted, quoted[1:len(quoted)-1], text)
			}
		}
	}
	// The longest goes first, in case one secret starts with another.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var replacements []string
	for _, spelling := range spellings {
		replacements = append(replacements, spelling, Mask)
	}
	return strings.NewReplacer(replacements...).Replace
}
