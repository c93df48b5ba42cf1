package testbed

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Facts is what a model holds, as values by dotted path, such as
// "applications.web.options.port". Twin models have equal facts: nothing in them
// depends on the time, or on the numbers that Juju happened to hand out.
type Facts map[string]string

// Facts reads the session's model once it has settled. It uses none of Bundler's
// code, so that a fault in Bundler's reading cannot hide one in its writing. Only the
// machines that are listed go by their IDs.
func (s *Session) Facts(knownMachines ...string) (Facts, error) {
	if _, err := s.runOnModel("sandbox", "settle"); err != nil {
		return nil, err
	}
	st, err := s.status()
	if err != nil {
		return nil, err
	}
	facts, names := Facts{}, st.machineNames(knownMachines)
	facts.addStatus(st, names)
	if len(st.Applications) == 0 {
		// There is no bundle to export.
		return facts, s.addSecrets(facts)
	}
	exported, err := s.runOnModel("sandbox", "export")
	if err != nil {
		return nil, err
	}
	for decoder := yaml.NewDecoder(strings.NewReader(exported)); ; {
		var doc export
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return facts, s.addSecrets(facts)
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the exported bundle: %w", err)
		}
		facts.addExport(doc, names)
	}
}

// FactsOf is Facts for another of the session's models.
func (s *Session) FactsOf(model string) (Facts, error) {
	other := *s
	other.modelFlags = []string{"-m", model}
	return other.Facts()
}

func (s *Session) runOnModel(name string, args ...string) (string, error) {
	return s.Run(name, slices.Concat(args, s.modelFlags)...)
}

// export is one document of "sandbox export", which has the form of a bundle.
type export struct {
	Applications map[string]map[string]yaml.Node
	Machines     map[string]map[string]yaml.Node
	Saas         yaml.Node
	Relations    [][]string
}

// localRevision counts uploads, and says nothing of the files.
var localRevision = regexp.MustCompile(`^(local:.*)-\d+$`)

func (f Facts) addExport(doc export, machineNames map[string]string) {
	for name, fields := range doc.Applications {
		path := "applications." + name
		for key, value := range fields {
			// The status tells these better.
			if key != "to" && key != "base" {
				f.add(path+"."+key, &value)
			}
		}
		f[path+".charm"] = localRevision.ReplaceAllString(f[path+".charm"], "$1")
	}
	for id, fields := range doc.Machines {
		for key, value := range fields {
			if strings.HasPrefix(key, "annotations") {
				f.add("machines."+machineNames[id]+"."+key, &value)
			}
		}
	}
	f.add("saas", &doc.Saas)
	for _, ends := range doc.Relations {
		f[relationPath(ends...)] = "related"
	}
}

func relationPath(ends ...string) string {
	return "relations." + strings.Join(slices.Sorted(slices.Values(ends)), " ")
}

// add takes in every value under a node. No list in an export has an order.
func (f Facts) add(path string, node *yaml.Node) {
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			f.add(path+"."+pair[0].Value, pair[1])
		}
	case yaml.SequenceNode:
		var items []string
		for _, item := range node.Content {
			items = append(items, item.Value)
		}
		f[path] = strings.Join(slices.Sorted(slices.Values(items)), " ")
	case yaml.AliasNode:
		f.add(path, node.Alias)
	case yaml.ScalarNode:
		f[path] = node.Value
	}
}

// Under returns the facts whose paths start with a prefix.
func (f Facts) Under(prefix string) Facts {
	under := maps.Clone(f)
	maps.DeleteFunc(under, func(path, _ string) bool { return !strings.HasPrefix(path, prefix) })
	return under
}

// Diff lists the facts that are not as wanted, one a line.
func (f Facts) Diff(want Facts) string {
	both := Facts{}
	maps.Copy(both, f)
	maps.Copy(both, want)
	var diff strings.Builder
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if got, wanted := f.show(path), want.show(path); got != wanted {
			fmt.Fprintf(&diff, "%s is %s, want %s\n", path, got, wanted)
		}
	}
	return diff.String()
}

func (f Facts) show(path string) string {
	if value, ok := f[path]; ok {
		return fmt.Sprintf("%q", value)
	}
	return "absent"
}
