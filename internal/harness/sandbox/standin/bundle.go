package standin

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A document is what one YAML document says that bears on charms. It is read
// with the YAML version that Juju uses, so that options have the types that
// Juju will send, but more leniently than Juju reads it.
type document struct {
	Kind         string                  `yaml:"bundle"`
	Series       string                  `yaml:"series"`
	DefaultBase  string                  `yaml:"default-base"`
	Applications map[string]*application `yaml:"applications"`
	Services     map[string]*application `yaml:"services"`
	Machines     map[string]machine      `yaml:"machines"`
	Saas         map[string]struct{}     `yaml:"saas"`
	Relations    [][]string              `yaml:"relations"`

	ModelConfig struct {
		DefaultSpace string `yaml:"default-space"`
	} `yaml:"model-config"`
	ModelConstraints string         `yaml:"model-constraints"`
	StoragePools     map[string]any `yaml:"storage-pools"`
}

type machine struct {
	Series      string `yaml:"series"`
	Base        string `yaml:"base"`
	Constraints string `yaml:"constraints"`
}

type application struct {
	Charm       string              `yaml:"charm"`
	Channel     string              `yaml:"channel"`
	Revision    *int                `yaml:"revision"`
	Series      string              `yaml:"series"`
	Base        string              `yaml:"base"`
	NumUnits    string              `yaml:"num_units"`
	Scale       string              `yaml:"scale"`
	Constraints string              `yaml:"constraints"`
	Options     map[string]any      `yaml:"options"`
	Resources   map[string]any      `yaml:"resources"`
	Storage     map[string]string   `yaml:"storage"`
	Devices     map[string]string   `yaml:"devices"`
	Bindings    map[string]string   `yaml:"bindings"`
	Exposed     map[string]exposure `yaml:"exposed-endpoints"`
	Offers      map[string]offer    `yaml:"offers"`
}

type exposure struct {
	Spaces []string `yaml:"expose-to-spaces"`
}

type offer struct {
	Endpoints []string `yaml:"endpoints"`
}

// Bundle is the union of a bundle and its overlays. Nothing that an overlay
// removes is forgotten, so the stand-ins serve with or without it.
type Bundle struct {
	kubernetes bool
	// platforms holds every series and base that is named.
	platforms []string
	// mentions holds each document's word on each application, with the charm,
	// channel and revision carried over from the word before.
	mentions map[string][]application
	// constraints holds those of the model and of the machines.
	constraints                 []string
	defaultSpaces, definedPools []string
	saas                        map[string]bool
	relations                   [][]string
}

// Read reads a bundle, which may be a directory, and its overlays.
func Read(paths ...string) (*Bundle, error) {
	b := &Bundle{mentions: map[string][]application{}, saas: map[string]bool{}}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, "bundle.yaml")
		}
		if err := b.read(path); err != nil {
			return nil, fmt.Errorf("cannot read bundle %s: %w", path, err)
		}
	}
	return b, nil
}

func (b *Bundle) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc document
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return nil
		}
		// A wrongly typed value spoils only itself. It may be what is under test.
		if _, mistyped := errors.AsType[*yaml.TypeError](err); err != nil && !mistyped {
			return err
		}
		b.add(doc, filepath.Dir(path))
	}
}

func (b *Bundle) add(doc document, dir string) {
	b.kubernetes = b.kubernetes || doc.Kind == "kubernetes" || doc.Series == "kubernetes"
	b.platforms = append(b.platforms, doc.Series, doc.DefaultBase)
	b.relations = append(b.relations, doc.Relations...)
	b.constraints = append(b.constraints, doc.ModelConstraints)
	b.defaultSpaces = append(b.defaultSpaces, doc.ModelConfig.DefaultSpace)
	b.definedPools = slices.AppendSeq(b.definedPools, maps.Keys(doc.StoragePools))
	for _, m := range doc.Machines {
		b.constraints = append(b.constraints, m.Constraints)
		b.platforms = append(b.platforms, m.Series, m.Base)
	}
	for name := range doc.Saas {
		b.saas[name] = true
	}
	for _, section := range []map[string]*application{doc.Services, doc.Applications} {
		for name, app := range section {
			if app != nil {
				b.mention(name, *app, dir)
			}
		}
	}
}

func (b *Bundle) mention(name string, app application, dir string) {
	if strings.HasPrefix(app.Charm, ".") {
		app.Charm = filepath.Join(dir, app.Charm)
	}
	if earlier := b.mentions[name]; len(earlier) > 0 {
		last := earlier[len(earlier)-1]
		app.Charm, app.Channel = cmp.Or(app.Charm, last.Charm), cmp.Or(app.Channel, last.Channel)
		app.Revision = cmp.Or(app.Revision, last.Revision)
	}
	b.mentions[name] = append(b.mentions[name], app)
	b.platforms = append(b.platforms, app.Series, app.Base)
}

// Spaces lists the spaces that the bundle names.
func (b *Bundle) Spaces() []string {
	spaces := slices.Clone(b.defaultSpaces)
	for _, constraints := range b.constraints {
		spaces = append(spaces, constrainedSpaces(constraints)...)
	}
	for _, app := range slices.Concat(slices.Collect(maps.Values(b.mentions))...) {
		spaces = append(spaces, constrainedSpaces(app.Constraints)...)
		spaces = slices.AppendSeq(spaces, maps.Values(app.Bindings))
		for _, exposed := range app.Exposed {
			spaces = append(spaces, exposed.Spaces...)
		}
	}
	return distinct(spaces)
}

// architectures lists those that the bundle's constraints name.
func (b *Bundle) architectures() []string {
	var names []string
	add := func(constraints string) {
		if cons, err := value.ParseConstraints(constraints); err == nil {
			names = append(names, cons.Architecture())
		}
	}
	for _, constraints := range b.constraints {
		add(constraints)
	}
	for _, app := range slices.Concat(slices.Collect(maps.Values(b.mentions))...) {
		add(app.Constraints)
	}
	return distinct(names)
}

// Pools lists the storage pools that the bundle names and does not define.
func (b *Bundle) Pools() []string {
	var pools []string
	for _, app := range slices.Concat(slices.Collect(maps.Values(b.mentions))...) {
		for _, directive := range app.Storage {
			if parsed, err := value.ParseStorage(directive); err == nil && !slices.Contains(b.definedPools, parsed.Pool) {
				pools = append(pools, parsed.Pool)
			}
		}
	}
	return distinct(pools)
}

func constrainedSpaces(text string) []string {
	cons, err := value.ParseConstraints(text)
	if err != nil || cons.Spaces == nil {
		return nil
	}
	var spaces []string
	for _, space := range *cons.Spaces {
		spaces = append(spaces, strings.TrimPrefix(space, "^"))
	}
	return spaces
}

// distinct sorts names, dropping repeats and the empty one.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// principal reports whether the application has what a subordinate cannot.
func (a application) principal() bool {
	units, _ := strconv.Atoi(cmp.Or(a.NumUnits, a.Scale)) // Anything but a number is none.
	return units > 0 || a.Constraints != "" || len(a.Storage) > 0
}

// localPath returns where the application's charm is, if it is on disk.
func (a application) localPath() (string, bool) {
	path, prefixed := strings.CutPrefix(a.Charm, "local:")
	return path, prefixed || filepath.IsAbs(path)
}

// charmName strips the schema and, from an old store URL, the owner and series.
func (a application) charmName() string {
	if path, local := a.localPath(); local {
		return path
	}
	name := a.Charm[strings.LastIndexAny(a.Charm, ":/")+1:]
	if i := strings.LastIndex(name, "-"); i > 0 {
		if _, err := strconv.Atoi(name[i+1:]); err == nil {
			return name[:i]
		}
	}
	return name
}
