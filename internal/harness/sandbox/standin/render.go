package standin

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
)

type metadata struct {
	Name          string                   `yaml:"name"`
	Summary       string                   `yaml:"summary"`
	Description   string                   `yaml:"description"`
	Subordinate   bool                     `yaml:"subordinate,omitempty"`
	Provides      map[string]endpointSpec  `yaml:"provides,omitempty"`
	Requires      map[string]endpointSpec  `yaml:"requires,omitempty"`
	ExtraBindings map[string]*struct{}     `yaml:"extra-bindings,omitempty"`
	Storage       map[string]storageSpec   `yaml:"storage,omitempty"`
	Devices       map[string]deviceSpec    `yaml:"devices,omitempty"`
	Resources     map[string]resourceSpec  `yaml:"resources,omitempty"`
	Containers    map[string]containerSpec `yaml:"containers,omitempty"`
}

type endpointSpec struct {
	Interface string      `yaml:"interface"`
	Scope     charm.Scope `yaml:"scope,omitempty"`
}

type storageSpec struct {
	Type     string `yaml:"type"`
	Multiple struct {
		Range string `yaml:"range"`
	} `yaml:"multiple"`
}

type deviceSpec struct {
	Type     string `yaml:"type"`
	CountMin int    `yaml:"countmin"`
}

type resourceSpec struct {
	Type     string `yaml:"type"`
	Filename string `yaml:"filename,omitempty"`
}

type containerSpec struct {
	Resource string `yaml:"resource"`
}

type optionSpec struct {
	Type string `yaml:"type"`
}

var image = resourceSpec{Type: "oci-image"}

func (d *draft) render(kubernetes bool) (charmhub.Charm, error) {
	meta := metadata{
		Name:        d.name,
		Summary:     "A stand-in for " + d.name,
		Description: "It has what a bundle uses of the real charm, and no code.",
		Subordinate: d.subordinate,
	}
	d.addEndpoints(&meta)
	d.addBindings(&meta)
	d.addStorageAndDevices(&meta)
	pins := d.addResources(&meta, kubernetes)
	if kubernetes {
		addContainers(&meta)
	}
	metadataYAML, err := yaml.Marshal(meta)
	if err != nil {
		return charmhub.Charm{}, err
	}
	configYAML, err := yaml.Marshal(map[string]map[string]optionSpec{"options": d.options()})
	return charmhub.Charm{Metadata: string(metadataYAML), Config: string(configYAML), Resources: pins}, err
}

func (d *draft) addEndpoints(meta *metadata) {
	meta.Provides, meta.Requires = map[string]endpointSpec{}, map[string]endpointSpec{}
	attached := false
	for name, e := range d.endpoints {
		spec := endpointSpec{Interface: e.iface}
		if e.container || name == jujuInfo {
			spec.Scope = charm.ContainerScope
		}
		switch {
		case name == jujuInfo && e.role == charm.Provider:
			// Juju adds this one itself.
		case e.role == charm.Provider:
			meta.Provides[name] = spec
		default:
			meta.Requires[name] = spec
			attached = attached || spec.Scope == charm.ContainerScope
		}
	}
	// Juju refuses a subordinate that requires nothing in container scope.
	if d.subordinate && !attached {
		meta.Requires[jujuInfo] = endpointSpec{Interface: jujuInfo, Scope: charm.ContainerScope}
	}
}

// addBindings declares the names that are bound or exposed but never related.
func (d *draft) addBindings(meta *metadata) {
	meta.ExtraBindings = map[string]*struct{}{}
	for _, use := range d.uses {
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(use.Bindings)), maps.Keys(use.Exposed)) {
			if name != "" && name != jujuInfo && d.endpoints[name] == nil {
				meta.ExtraBindings[name] = nil
			}
		}
	}
}

// addStorageAndDevices makes them optional, as the charm's other applications
// may go without.
func (d *draft) addStorageAndDevices(meta *metadata) {
	meta.Storage, meta.Devices = map[string]storageSpec{}, map[string]deviceSpec{}
	filesystems := storageSpec{Type: "filesystem"}
	filesystems.Multiple.Range = "0-"
	for _, use := range d.uses {
		for name := range use.Storage {
			meta.Storage[name] = filesystems
		}
		for name := range use.Devices {
			meta.Devices[name] = deviceSpec{Type: "gpu"}
		}
	}
}

// addResources returns the highest revision that is pinned of each.
func (d *draft) addResources(meta *metadata, kubernetes bool) map[string]int {
	meta.Resources = map[string]resourceSpec{}
	pins := map[string]int{}
	for _, use := range d.uses {
		for name, value := range use.Resources {
			isImage := kubernetes
			switch value := value.(type) {
			case int:
				pins[name] = max(pins[name], value, 1)
				if _, known := meta.Resources[name]; known {
					continue
				}
			case string:
				isImage = namesImage(value, kubernetes)
			}
			meta.Resources[name] = resourceSpec{Type: "file", Filename: name}
			if isImage {
				meta.Resources[name] = image
			} else if path, ok := value.(string); ok {
				// Juju refuses an upload whose extension is not the declared one.
				meta.Resources[name] = resourceSpec{Type: "file", Filename: name + filepath.Ext(path)}
			}
		}
	}
	return pins
}

// namesImage tells an image reference, or a file that describes one, from a
// file to upload.
func namesImage(value string, kubernetes bool) bool {
	if strings.HasPrefix(value, ".") || filepath.IsAbs(value) {
		return kubernetes && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(value))
	}
	return kubernetes || strings.ContainsAny(value, ":@")
}

// addContainers makes the charm a sidecar charm, with a container for each image.
func addContainers(meta *metadata) {
	if !slices.Contains(slices.Collect(maps.Values(meta.Resources)), image) {
		meta.Resources["workload-image"] = image
	}
	meta.Containers = map[string]containerSpec{}
	for name, resource := range meta.Resources {
		if resource == image {
			meta.Containers[name] = containerSpec{Resource: name}
		}
	}
}

// optionTypes is in order of precedence. Juju parses a string into any type,
// and takes an int for a float, but not the reverse.
var optionTypes = []string{"string", "boolean", "int", "float"}

func (d *draft) options() map[string]optionSpec {
	options := map[string]optionSpec{}
	for _, use := range d.uses {
		for name, value := range use.Options {
			// These belong to the application, whatever its charm.
			if name == "trust" || strings.HasPrefix(name, "juju-") || strings.HasPrefix(name, "kubernetes-service-") || strings.HasPrefix(name, "kubernetes-ingress-") {
				continue
			}
			if kind := typeOf(value); slices.Index(optionTypes, kind) > slices.Index(optionTypes, options[name].Type) {
				options[name] = optionSpec{Type: kind}
			}
		}
	}
	return options
}

func typeOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case int, int64, uint64:
		return "int"
	case float64:
		return "float"
	}
	return "string"
}
