package placement

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// ParseMap adds up the values of a repeated --map-machines flag. It gets the
// contents of an @FILE entry from readFile, whose failures are the error.
func ParseMap(lists []string, readFile func(name string) ([]byte, error)) (Map, diag.List, error) {
	var p mapParser
	var errs []error
	for item := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		item = strings.TrimSpace(item)
		name, isFile := strings.CutPrefix(item, "@")
		if !isFile {
			p.addItem(item)
			continue
		}
		data, err := readFile(name)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", mapFlag, err))
			continue
		}
		p.addFile(name, data)
	}
	return p.parsed, p.problems, errors.Join(errs...)
}

type mapParser struct {
	parsed   Map
	problems diag.List
}

func (p *mapParser) addItem(item string) {
	id, target, isEntry := strings.Cut(item, "=")
	switch keyword := p.keyword(item); {
	case keyword != nil:
		*keyword = true
	case isEntry:
		p.addEntry(mapFlag, id, target)
	case item != "":
		p.problems.Error(mapFlag, diag.BadMapEntry{Entry: item, Fault: diag.MapEntryForm})
	}
}

func (p *mapParser) keyword(word string) *bool {
	return map[string]*bool{"existing": &p.parsed.Existing, "auto": &p.parsed.Auto}[strings.ToLower(word)]
}

func (p *mapParser) addEntry(at diag.Pos, id, target string) {
	e := Entry{At: at, ID: strings.TrimSpace(id), By: ByName, Value: strings.TrimSpace(target)}
	for _, prefix := range []Selector{ByUnit, ByTag, ByZone, ByMAAS} {
		if value, ok := strings.CutPrefix(e.Value, string(prefix)); ok && e.By == ByName {
			e.By, e.Value = prefix, strings.TrimSpace(value)
		}
	}
	if fault := e.fault(); fault != "" {
		p.problems.Error(at, diag.BadMapEntry{Entry: e.String(), Fault: fault})
		return
	}
	switch {
	case e.By == ByName && strings.EqualFold(e.Value, "new"):
		e.By, e.Value = ByNew, "new"
	case e.By == ByName && names.IsValidMachine(e.Value):
		e.By = ByID
	}
	p.parsed.Entries = append(p.parsed.Entries, e)
}

// fault is empty for an entry that is well formed.
func (e Entry) fault() diag.MapEntryFault {
	switch {
	case !names.IsValidMachine(e.ID) || names.IsContainerMachine(e.ID):
		return diag.MapEntryID
	case e.Value == "":
		return diag.MapEntryEmpty
	case e.By == ByUnit && !names.IsValidUnit(e.Value):
		return diag.MapEntryUnit
	case e.By == ByMAAS && strings.ContainsAny(e.Value, "= \t"):
		return diag.MapEntryHost
	}
	return ""
}

func (p *mapParser) addFile(name string, data []byte) {
	var parser yamltree.Parser
	documents, problem := parser.Parse(name, data, yamltree.Origin{})
	switch {
	case problem != nil:
		p.problems = append(p.problems, problem)
	case len(documents) > 1:
		p.problems.Error(diag.Pos{File: name}, diag.MapFileHasManyDocuments{})
	case len(documents) == 0 || documents[0].Kind != yamltree.Mapping:
		p.problems.Error(diag.Pos{File: name}, diag.MapFileNotAMapping{})
	default:
		p.problems = append(p.problems, parser.DuplicateKeys(false)...)
		for _, line := range documents[0].Entries {
			p.addLine(line)
		}
	}
}

func (p *mapParser) addLine(line yamltree.Entry) {
	if keyword := p.keyword(line.Key); keyword != nil {
		on, ok := bundle.ParseBool(line.Value.Text)
		if !ok {
			p.problems.Error(line.At, diag.MapKeywordNotBoolean{Keyword: line.Key})
		}
		*keyword = *keyword || on
		return
	}
	if line.Value.Kind != yamltree.Scalar {
		p.problems.Error(line.At, diag.MapTargetNotScalar{BundleMachine: line.Key})
		return
	}
	p.addEntry(line.At, line.Key, line.Value.Text)
}
