package placement

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// mapFlag is where the problems of a map given on the command line are said to be.
var mapFlag = diag.Pos{File: "--map-machines"}

// Map is what the operator said with --map-machines.
type Map struct {
	Existing bool
	Auto     bool
	Entries  []Entry
}

// Entry maps one bundle machine.
type Entry struct {
	At    diag.Pos
	ID    string
	By    Selector
	Value string
}

// Selector is the way that an Entry picks its machine. Its value is the prefix
// that is typed, where there is one.
type Selector string

// The selectors.
const (
	ByID   Selector = "id"
	ByName Selector = "name"
	ByNew  Selector = "new"
	ByUnit Selector = "unit:"
	ByTag  Selector = "tag:"
	ByZone Selector = "zone:"
	ByMAAS Selector = "maas:"
)

// String returns the entry as it would be typed.
func (e Entry) String() string {
	if strings.HasSuffix(string(e.By), ":") {
		return e.ID + "=" + string(e.By) + e.Value
	}
	return e.ID + "=" + e.Value
}

// filters reports whether the entry narrows the choice rather than making it.
func (e Entry) filters() bool {
	return e.By == ByTag || e.By == ByZone
}

// admits reports whether m passes the entry's filter, if it is one.
func (e Entry) admits(m *model.Machine) bool {
	switch e.By {
	case ByTag:
		return slices.Contains(m.Tags(), e.Value)
	case ByZone:
		return m.Zone() == e.Value
	}
	return true
}

// obstacle describes a machine that the entry's filter does not admit.
func (e Entry) obstacle() layout.Obstacle {
	return layout.Obstacle{Kind: layout.FailsFilter, Needs: string(e.By) + e.Value}
}

// ParseMap adds up the values of a repeated --map-machines flag. It gets the
// contents of an @FILE entry from readFile.
func ParseMap(lists []string, readFile func(name string) ([]byte, error)) (Map, error) {
	var m Map
	var errs []error
	for item := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		item = strings.TrimSpace(item)
		if file, ok := strings.CutPrefix(item, "@"); ok {
			errs = append(errs, m.addFile(file, readFile))
		} else if item != "" {
			errs = append(errs, m.addItem(item))
		}
	}
	return m, errors.Join(errs...)
}

func (m *Map) addItem(item string) error {
	if keyword := m.keyword(item); keyword != nil {
		*keyword = true
		return nil
	}
	id, target, ok := strings.Cut(item, "=")
	if !ok {
		return fmt.Errorf(`%s: cannot read %q: want BUNDLE-ID=MACHINE, "existing", "auto" or @FILE`, mapFlag, item)
	}
	return m.addEntry(mapFlag, id, target)
}

func (m *Map) keyword(word string) *bool {
	return map[string]*bool{"existing": &m.Existing, "auto": &m.Auto}[strings.ToLower(word)]
}

func (m *Map) addEntry(at diag.Pos, id, target string) error {
	e := Entry{At: at, ID: strings.TrimSpace(id), By: ByName, Value: strings.TrimSpace(target)}
	for _, prefix := range []Selector{ByUnit, ByTag, ByZone, ByMAAS} {
		if value, ok := strings.CutPrefix(e.Value, string(prefix)); ok && e.By == ByName {
			e.By, e.Value = prefix, strings.TrimSpace(value)
		}
	}
	var problem string
	switch {
	case !names.IsValidMachine(e.ID) || names.IsContainerMachine(e.ID):
		problem = "the left side must be a bundle machine's number"
	case e.Value == "":
		problem = "the right side names no machine"
	case e.By == ByUnit && !names.IsValidUnit(e.Value):
		problem = "want a unit's name, such as unit:db/0"
	case e.By == ByMAAS && strings.ContainsAny(e.Value, "= \t"):
		problem = "want a host's name, such as maas:node-9"
	case e.By == ByName && strings.EqualFold(e.Value, "new"):
		e.By, e.Value = ByNew, "new"
	case e.By == ByName && names.IsValidMachine(e.Value):
		e.By = ByID
	}
	if problem != "" {
		return fmt.Errorf("%s: cannot read %q: %s", at, e, problem)
	}
	m.Entries = append(m.Entries, e)
	return nil
}

func (m *Map) addFile(name string, readFile func(string) ([]byte, error)) error {
	data, err := readFile(name)
	if err != nil {
		return fmt.Errorf("%s: %w", mapFlag, err)
	}
	var parser yamltree.Parser
	documents, problem := parser.Parse(name, data, yamltree.Origin{})
	switch {
	case problem != nil:
		return errors.New(problem.OneLine())
	case len(documents) > 1:
		return fmt.Errorf("%s: want one YAML document", name)
	case len(documents) == 0 || documents[0].Kind != yamltree.Mapping:
		return fmt.Errorf(`%s: want a mapping with lines such as "0: node-7"`, name)
	}
	var errs []error
	for _, twice := range parser.DuplicateKeys(false) {
		if twice.Severity == diag.Error {
			errs = append(errs, errors.New(twice.OneLine()))
		}
	}
	for _, line := range documents[0].Entries {
		errs = append(errs, m.addLine(line))
	}
	return errors.Join(errs...)
}

func (m *Map) addLine(line yamltree.Entry) error {
	if keyword := m.keyword(line.Key); keyword != nil {
		on, ok := bundle.ParseBool(line.Value.Text)
		if !ok {
			return fmt.Errorf("%s: %s must be true or false", line.At, line.Key)
		}
		*keyword = *keyword || on
		return nil
	}
	if line.Value.Kind != yamltree.Scalar {
		return fmt.Errorf("%s: bundle machine %s needs one target, such as 4, node-7 or tag:ssd", line.At, line.Key)
	}
	return m.addEntry(line.At, line.Key, line.Value.Text)
}
