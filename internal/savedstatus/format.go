package savedstatus

import (
	"encoding/json"
	"fmt"
	"iter"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// The saved types mirror what "juju status" prints as JSON or YAML.
type (
	savedModel struct {
		Model        struct{ Name, Type string }
		Machines     byName[savedMachine]
		Applications byName[savedApplication]
		Saas         byName[savedSaas] `json:"application-endpoints" yaml:"application-endpoints"`
		Offers       byName[savedOffer]
	}
	savedMachine struct {
		Agent       savedStatus `json:"juju-status" yaml:"juju-status"`
		Instance    savedStatus `json:"machine-status" yaml:"machine-status"`
		Hostname    string
		DisplayName string                 `json:"display-name" yaml:"display-name"`
		DNSName     string                 `json:"dns-name" yaml:"dns-name"`
		InstanceID  string                 `json:"instance-id" yaml:"instance-id"`
		Addresses   []string               `json:"ip-addresses" yaml:"ip-addresses"`
		Interfaces  byName[savedInterface] `json:"network-interfaces" yaml:"network-interfaces"`
		Controller  string                 `json:"controller-member-status" yaml:"controller-member-status"`
		Constraints string
		Hardware    string
		Containers  byName[savedMachine]
		Base        savedBase
		Series      string
	}
	savedApplication struct {
		Charm         string
		CharmName     string `json:"charm-name" yaml:"charm-name"`
		CharmOrigin   string `json:"charm-origin" yaml:"charm-origin"`
		CharmRevision int    `json:"charm-rev" yaml:"charm-rev"`
		CharmChannel  string `json:"charm-channel" yaml:"charm-channel"`
		Life          string
		Scale         int
		Exposed       bool
		SubordinateTo []string          `json:"subordinate-to" yaml:"subordinate-to"`
		Bindings      map[string]string `json:"endpoint-bindings" yaml:"endpoint-bindings"`
		Relations     map[string][]savedRelation
		Units         byName[savedUnit]
		Base          savedBase
		Series        string
	}
	savedUnit struct {
		Agent        savedStatus `json:"juju-status" yaml:"juju-status"`
		Workload     savedStatus `json:"workload-status" yaml:"workload-status"`
		Machine      string
		Leader       bool
		Subordinates byName[savedUnit]
	}
	savedSaas struct {
		URL, Life string
		Status    savedStatus `json:"application-status" yaml:"application-status"`
		Relations map[string][]string
	}
	savedOffer struct {
		Application string
		Endpoints   map[string]struct{}
	}
	savedRelation struct {
		Application string `json:"related-application" yaml:"related-application"`
		Interface   string
		Scope       string
	}
	savedInterface struct{ Space string }
	savedStatus    struct{ Current, Message, Life string }
	savedBase      struct{ Name, Channel string }
)

// UnmarshalYAML decodes the document, unless its aliases would multiply it.
func (m *savedModel) UnmarshalYAML(node *yaml.Node) error {
	if err := checkAliases(node); err != nil {
		return err
	}
	type fields savedModel
	return node.Decode((*fields)(m))
}

// UnmarshalYAML also takes the bare application name that Juju prints up to 3.1.
func (r *savedRelation) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&r.Application)
	}
	type fields savedRelation
	return node.Decode((*fields)(r))
}

// UnmarshalJSON takes the same two forms as UnmarshalYAML.
func (r *savedRelation) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &r.Application)
	}
	type fields savedRelation
	return json.Unmarshal(data, (*fields)(r))
}

// byName is a mapping that may be large. An entry is nil if its value is null.
type byName[V any] map[string]*V

// UnmarshalYAML decodes entry by entry, because the library would look for a
// repeated key by comparing every key with every other.
func (m *byName[V]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: expected a mapping", node.Line)
	}
	*m = make(byName[V], len(node.Content)/2)
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		if _, repeated := (*m)[key.Value]; repeated {
			return fmt.Errorf("line %d: %q is there twice", key.Line, key.Value)
		}
		var value *V
		if err := node.Content[i+1].Decode(&value); err != nil {
			return err
		}
		(*m)[key.Value] = value
	}
	return nil
}

// all walks the entries that are not null, in order.
func (m byName[V]) all() iter.Seq2[string, *V] {
	return func(yield func(string, *V) bool) {
		for name, value := range natural.All(m) {
			if value != nil && !yield(name, value) {
				return
			}
		}
	}
}
