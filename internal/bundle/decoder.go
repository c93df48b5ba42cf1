package bundle

import (
	"errors"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

// Each suggestion compares a word with every known name, so these keep a
// bundle full of mistakes from taking quadratic time.
const (
	maxSuggestions = 50
	maxWord        = 80
)

// decoder builds one Bundle and gathers its problems. Its methods report a
// faulty value, leave it out, and go on.
type decoder struct {
	draft    draft
	bundle   *Bundle
	problems diag.List
	lenient  bool
	// skipMissing is Options.SkipMissingIncludes.
	skipMissing bool
	// forcedBase is the value of --base.
	forcedBase Field[base.Base]
	keepBases  bool

	// omitted names the applications and saas that were left out, and unknownCount
	// the applications whose number of units is unknown. A reference to them is
	// no further error.
	omitted, unknownCount map[string]bool
	// usedMachines holds the IDs that any "to" entry names, faulty or not.
	usedMachines map[string]bool
	// unreadablePlacement is set by a faulty "to" entry, which may have meant any
	// machine. No machine is then reported as unused.
	unreadablePlacement bool
	// reportedOnce holds the reasons that are given only once.
	reportedOnce diag.Seen
	// seriesNoted is set by the first series, which is the only one to get a note.
	seriesNoted bool

	unitTotal, includedBytes, suggestions int
}

func newDecoder(tree Tree, opts Options) *decoder {
	d := &decoder{
		draft: newDraft(),
		bundle: &Bundle{
			Applications: map[string]*Application{},
			Machines:     map[string]*Machine{},
			Saas:         map[string]*Saas{},
			Overrides:    map[string]Text{},
		},
		lenient:      opts.Lenient,
		skipMissing:  opts.SkipMissingIncludes,
		omitted:      map[string]bool{},
		unknownCount: map[string]bool{},
		usedMachines: map[string]bool{},
	}
	if len(tree.Documents) > 0 {
		d.draft.at, d.draft.origin = tree.Documents[0].At, tree.Documents[0].Origin
	}
	if opts.Base != "" {
		d.keepBases = opts.KeepBases
		d.forcedBase = parseField(d, yamltree.Argument(BaseFlag, opts.Base), "base", base.ParseStated)
	}
	return d
}

// reportOnce reports a reason only where it is first met.
func (d *decoder) reportOnce(severity diag.Severity, at diag.Pos, reason diag.Reason) {
	if d.reportedOnce.Add(reason) {
		d.problems.Add(severity, at, reason)
	}
}

// alternatives returns the names of known sections to offer in place of word.
func (d *decoder) alternatives(word string, known ...map[string]*section) diag.Alternatives {
	d.suggestions++
	if d.suggestions > maxSuggestions || len(word) > maxWord {
		return diag.Alternatives{}
	}
	var names []string
	for _, m := range known {
		for name := range m {
			if len(name) <= maxWord {
				names = append(names, name)
			}
		}
	}
	return diag.AlternativesTo(word, names)
}

// checkKind returns whether n is of the wanted kind. It reports any other kind but
// null, which counts as absent.
func (d *decoder) checkKind(n *yamltree.Node, kind yamltree.Kind, what diag.BundleValue) bool {
	if n.IsNull() {
		return false
	}
	if n.Kind == kind {
		return true
	}
	d.problems.Error(n.At, diag.WrongValueShape{Value: what, Want: kind.Shape(), Got: n.Kind.Shape()})
	return false
}

// entries returns the entries of a mapping. An empty list counts as one.
func (d *decoder) entries(n *yamltree.Node, what diag.BundleField) []yamltree.Entry {
	if n.IsEmpty() || !d.checkKind(n, yamltree.Mapping, diag.BundleValue{Field: what}) {
		return nil
	}
	return n.Entries
}

// items returns the items of a list. A single value counts as a list of one.
func (d *decoder) items(n *yamltree.Node, what diag.BundleField) []*yamltree.Node {
	switch {
	case n.IsEmpty():
		return nil
	case n.Kind == yamltree.Scalar:
		return []*yamltree.Node{n}
	case d.checkKind(n, yamltree.List, diag.BundleValue{Field: what}):
		return n.Items
	}
	return nil
}

// text returns a scalar as written, or else "".
func (d *decoder) text(n *yamltree.Node, what diag.BundleField) string {
	if !d.checkKind(n, yamltree.Scalar, diag.BundleValue{Field: what}) {
		return ""
	}
	return n.Text
}

// parseField returns the value of a scalar that is not empty. Its problem holds
// the text, so it is not for options or annotations.
func parseField[T any](d *decoder, n *yamltree.Node, what diag.BundleField, parse func(string) (T, error)) Field[T] {
	text := strings.TrimSpace(d.text(n, what))
	if text == "" {
		return Field[T]{}
	}
	value, err := parse(text)
	if err != nil {
		d.problems.Error(n.At, diag.UnreadableValue{Field: what, Text: diag.Excerpt(text), Cause: diag.LongExcerpt(err.Error())})
		return Field[T]{}
	}
	return Stated(value, n.At)
}

// parseList is parseField for each item of a list.
func parseList[T any](d *decoder, n *yamltree.Node, what diag.BundleField, parse func(string) (T, error)) []T {
	var values []T
	for _, item := range d.items(n, what) {
		if item.IsEmpty() {
			d.problems.Error(item.At, diag.EmptyListItem{Field: what})
		} else if field := parseField(d, item, what, parse); field.Stated {
			values = append(values, field.Value)
		}
	}
	return values
}

func (d *decoder) boolean(n *yamltree.Node, what diag.BundleField) Field[bool] {
	text := d.text(n, what)
	if text == "" {
		return Field[bool]{}
	}
	value, ok := ParseBool(text)
	if !ok {
		d.problems.Error(n.At, diag.ValueNotBoolean{Field: what})
		return Field[bool]{}
	}
	return Stated(value, n.At)
}

// ParseBool reads the booleans of YAML 1.1, as Juju does.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "on":
		return true, true
	case "false", "no", "n", "off":
		return false, true
	}
	return false, false
}

// ParseCount reads a whole number that is not negative.
func ParseCount(text string) (int, error) {
	text = strings.TrimSuffix(text, ".0")
	decimal, decimalErr := strconv.Atoi(text)
	prefixed, prefixedErr := strconv.ParseInt(text, 0, 0)
	switch {
	case errors.Is(decimalErr, strconv.ErrRange):
		return 0, errors.New("it is too large")
	case decimalErr != nil && prefixedErr != nil:
		return 0, errors.New("it is not a whole number")
	case decimalErr != nil:
		decimal = int(prefixed)
	case prefixedErr == nil && int(prefixed) != decimal:
		return 0, errors.New("some YAML parsers read a leading zero as octal")
	}
	if decimal < 0 {
		return 0, errors.New("it is negative")
	}
	return decimal, nil
}

// validated turns one of Juju's name checks into a parser.
func validated(valid func(string) bool) func(string) (string, error) {
	return func(name string) (string, error) {
		if !valid(name) {
			return "", errors.New("it is not a valid name")
		}
		return name, nil
	}
}
