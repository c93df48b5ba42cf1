package constraints

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	escapedSpace = `\ `
	// oldCores is what Cores was called before Juju 2.
	oldCores = "cpu-cores"
)

var errUnknown = errors.New("unknown constraint")

// Parse reads constraints that a user wrote: words of key=value, with spaces
// between. A backslash before a space keeps the space in its value.
func Parse(text string) (Value, error) {
	var v Value
	for _, word := range splitWords(text) {
		if err := v.set(word); err != nil {
			return Value{}, err
		}
	}
	return v, nil
}

// ParseReported reads constraints that a controller wrote. A newer one may have
// more keys than we know, so those are passed over. A bad value of a known key is
// still an error.
func ParseReported(text string) (Value, error) {
	var v Value
	for _, word := range splitWords(text) {
		if err := v.set(word); err != nil && !errors.Is(err, errUnknown) {
			return Value{}, err
		}
	}
	return v, nil
}

// MustParse is Parse for texts that are known to be valid. It reads them as one.
func MustParse(texts ...string) Value {
	v, err := Parse(strings.Join(texts, " "))
	if err != nil {
		panic(err)
	}
	return v
}

// splitWords splits text at each space that is not escaped, and unescapes the rest.
func splitWords(text string) []string {
	var words []string
	start := 0
	for i := range len(text) + 1 {
		endsWord := i == len(text) || text[i] == ' ' && !strings.HasSuffix(text[:i+1], escapedSpace)
		if !endsWord {
			continue
		}
		if i > start {
			words = append(words, strings.ReplaceAll(text[start:i], escapedSpace, " "))
		}
		start = i + 1
	}
	return words
}

func (v *Value) set(word string) error {
	key, text, found := strings.Cut(word, "=")
	if !found || key == "" {
		return fmt.Errorf("constraint %q is not written as key=value", word)
	}
	if key == oldCores {
		key = Cores
	}
	i := slices.IndexFunc(attributes, func(a attribute) bool { return a.key == key })
	switch {
	case i < 0:
		return fmt.Errorf("%w %q", errUnknown, key)
	case attributes[i].stated(v):
		return fmt.Errorf("bad %q constraint: it is given twice", key)
	case strings.HasSuffix(text, `\`):
		// Once printed, it would swallow the constraint that follows.
		return fmt.Errorf("bad %q constraint: it ends in a backslash", key)
	case key == AllocatePublicIP && text == "":
		// A boolean has no empty value, so Juju takes this one as not stated.
		return nil
	}
	if err := attributes[i].set(v, text); err != nil {
		return fmt.Errorf("bad %q constraint: %w", key, err)
	}
	return nil
}
