package testbed

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// spec is a bundle, read with none of Bundler's code. It knows the plain form of the
// format, and reports no mistakes: Bundler has to accept the file first.
type spec struct {
	Bundle       string
	DefaultBase  string `yaml:"default-base"`
	Series       string
	Applications map[string]applicationSpec
	// Services is the older name for Applications.
	Services  map[string]applicationSpec
	Machines  map[string]machineSpec
	Saas      yaml.Node
	Relations [][]string

	// dir is where the files that it includes are.
	dir string
}

type machineSpec struct {
	Base, Series, Constraints string
	Annotations               yaml.Node
}

type applicationSpec struct {
	machineSpec      `yaml:",inline"`
	Charm, Channel   string
	Revision         *int
	NumUnits         int `yaml:"num_units"`
	Scale            int
	To               []string
	Trust, Expose    bool
	ExposedEndpoints yaml.Node `yaml:"exposed-endpoints"`
	Offers           yaml.Node
	Options          map[string]any
	Resources        map[string]any
	Bindings         map[string]string
	Storage          map[string]string
}

// readSpec reads a bundle, whose later documents add to the first.
func readSpec(path string) (*spec, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	merged := &yaml.Node{}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		if root := doc.Content[0]; root.Kind == yaml.MappingNode {
			Merge(merged, root)
		}
	}
	s := &spec{dir: filepath.Dir(path)}
	if err := merged.Decode(s); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if s.Applications == nil {
		s.Applications = s.Services
	}
	s.dropRemovedApplications()
	return s, nil
}

// dropRemovedApplications drops those that a later document has made null, with their relations.
func (s *spec) dropRemovedApplications() {
	for name, app := range s.Applications {
		if app.Charm != "" {
			continue
		}
		delete(s.Applications, name)
		s.Relations = slices.DeleteFunc(s.Relations, func(ends []string) bool {
			return slices.ContainsFunc(ends, func(end string) bool { return strings.HasPrefix(end+":", name+":") })
		})
	}
}

// Merge joins two mappings key by key. Any other value replaces the old one.
func Merge(into, from *yaml.Node) {
	if into.Kind != yaml.MappingNode || from.Kind != yaml.MappingNode {
		*into = *from
		return
	}
	values := map[string]*yaml.Node{}
	for i := 0; i < len(into.Content); i += 2 {
		values[into.Content[i].Value] = into.Content[i+1]
	}
	for i := 0; i < len(from.Content); i += 2 {
		key, value := from.Content[i], from.Content[i+1]
		if old, ok := values[key.Value]; ok {
			Merge(old, value)
		} else {
			into.Content = append(into.Content, key, value)
		}
	}
}

var seriesBases = map[string]string{
	"trusty": "ubuntu@14.04", "xenial": "ubuntu@16.04", "bionic": "ubuntu@18.04",
	"focal": "ubuntu@20.04", "jammy": "ubuntu@22.04", "noble": "ubuntu@24.04",
}

// baseOf returns the base of a machine or an application, or "" if the bundle names none.
func (s *spec) baseOf(m machineSpec) string {
	return cmp.Or(m.Base, seriesBases[m.Series], s.DefaultBase, seriesBases[s.Series])
}

// optionText returns an option's value, or the content of the file that it includes.
func (s *spec) optionText(value any) (string, error) {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64), nil
	}
	text := fmt.Sprint(value)
	scheme, name, _ := strings.Cut(text, "://")
	if scheme != "include-file" && scheme != "include-base64" {
		return text, nil
	}
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	if scheme == "include-base64" {
		return base64.StdEncoding.EncodeToString(content), err
	}
	return string(content), err
}
