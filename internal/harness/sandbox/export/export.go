// Package export prints a model in the form that "juju export-bundle" does.
//
// Tests take it as the truth about a model. It reads the state itself, so it owes
// nothing to the calls through which a client reads. Unlike Juju's, it gives each
// application its base and bindings even where they are the defaults.
package export

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type bundle struct {
	Kind         string                 `yaml:"bundle,omitempty"`
	Saas         map[string]saas        `yaml:"saas,omitempty"`
	Applications map[string]application `yaml:"applications"`
	Machines     map[string]machine     `yaml:"machines,omitempty"`
	Relations    [][]string             `yaml:"relations,omitempty"`
}

type saas struct {
	URL string `yaml:"url,omitempty"`
}

type machine struct {
	Constraints string            `yaml:"constraints,omitempty"`
	Annotations state.Annotations `yaml:"annotations,omitempty"`
	Base        string            `yaml:"base"`
}

type application struct {
	Charm       string            `yaml:"charm,omitempty"`
	Channel     string            `yaml:"channel,omitempty"`
	Revision    *int              `yaml:"revision,omitempty"`
	Base        string            `yaml:"base,omitempty"`
	Resources   map[string]int    `yaml:"resources,omitempty"`
	NumUnits    int               `yaml:"num_units,omitempty"`
	Scale       int               `yaml:"scale,omitempty"`
	To          []string          `yaml:"to,omitempty"`
	Expose      bool              `yaml:"expose,omitempty"`
	Options     state.Settings    `yaml:"options,omitempty"`
	Annotations state.Annotations `yaml:"annotations,omitempty"`
	Constraints string            `yaml:"constraints,omitempty"`
	Storage     map[string]string `yaml:"storage,omitempty"`
	Bindings    map[string]string `yaml:"bindings,omitempty"`
	Trust       bool              `yaml:"trust,omitempty"`

	// Juju allows these only in an overlay.
	ExposedEndpoints map[string]exposure `yaml:"exposed-endpoints,omitempty"`
	Offers           map[string]offer    `yaml:"offers,omitempty"`
}

type exposure struct {
	Spaces []string `yaml:"expose-to-spaces,omitempty"`
	CIDRs  []string `yaml:"expose-to-cidrs,omitempty"`
}

type offer struct {
	Endpoints []string                `yaml:"endpoints"`
	ACL       map[string]state.Access `yaml:"acl,omitempty"`
}

// Bundle returns a bundle, followed by an overlay if the model needs one.
func Bundle(s *state.State) (string, error) { return render(s, nil) }

// BundleWithProxies is Bundle as Juju's API gives it. The proxy of each consumer,
// forgotten or not, is a saas with no URL, and its relations are listed. Read in
// Juju's source.
func BundleWithProxies(s *state.State) (string, error) { return render(s, s.Connections) }

func render(s *state.State, connections []*state.Connection) (string, error) {
	if len(s.Applications) == 0 {
		return "", errors.New("nothing to export as there are no applications")
	}
	base := bundle{Saas: map[string]saas{}, Applications: map[string]application{}, Machines: machines(s), Relations: relations(s)}
	if s.Kubernetes() {
		base.Kind = "kubernetes"
	}
	for name, remote := range s.Saas {
		base.Saas[name] = saas{URL: remote.URL}
	}
	for _, c := range connections {
		base.Saas[c.Proxy] = saas{}
		base.Relations = append(base.Relations, pair(c.Relation))
	}
	overlay := bundle{Applications: map[string]application{}}
	for name, app := range s.Applications {
		base.Applications[name] = describe(s, app)
		extra := application{ExposedEndpoints: exposedEndpoints(app), Offers: offers(s, app)}
		if len(extra.ExposedEndpoints)+len(extra.Offers) > 0 {
			overlay.Applications[name] = extra
		}
	}
	text, err := yaml.Marshal(base)
	if err != nil || len(overlay.Applications) == 0 {
		return string(text), err
	}
	more, err := yaml.Marshal(overlay)
	return fmt.Sprintf("%s--- # overlay.yaml\n%s", text, more), err
}

func describe(s *state.State, app *state.Application) application {
	a := application{
		Charm:       app.Charm.URL.String(),
		Base:        app.Origin.Base.String(),
		Resources:   map[string]int{},
		Scale:       app.Scale,
		Expose:      plainlyExposed(app),
		Options:     app.Options,
		Annotations: app.Annotations,
		Constraints: app.Constraints.String(),
		Storage:     map[string]string{},
		Bindings:    app.Bindings,
		Trust:       app.Config["trust"] == true,
	}
	if url := app.Charm.URL; url.Schema == value.CharmhubSchema {
		a.Charm, a.Channel, a.Revision = url.Name, app.Origin.Channel.String(), &url.Revision
	}
	for name, r := range app.Resources {
		if r.Origin == state.StoreOrigin {
			a.Resources[name] = r.Revision
		}
	}
	for name, directive := range app.Storage {
		a.Storage[name] = directive.String()
		if directive.Count == 0 {
			a.Storage[name] = fmt.Sprintf("%s,%dM", directive.Pool, directive.Size)
		}
	}
	if !s.Kubernetes() && !app.Subordinate() {
		a.NumUnits, a.To = len(app.Units), placements(app)
	}
	return a
}

func placements(app *state.Application) []string {
	var to []string
	for _, unit := range app.Units {
		switch m := unit.Machine; {
		case m == nil:
			continue
		case m.Host == nil:
			to = append(to, m.ID)
		default:
			to = append(to, m.ContainerType()+":"+outermost(m).ID)
		}
	}
	return to
}

func outermost(m *state.Machine) *state.Machine {
	for m.Host != nil {
		m = m.Host
	}
	return m
}

// machines lists those with a unit on them, or in one of their containers.
func machines(s *state.State) map[string]machine {
	used := map[string]machine{}
	for _, m := range s.Machines {
		if host := outermost(m); len(m.Units) > 0 {
			used[host.ID] = machine{Constraints: host.Constraints.String(), Annotations: host.Annotations, Base: host.Base.String()}
		}
	}
	return used
}

func relations(s *state.State) [][]string {
	var pairs [][]string
	for _, r := range s.Relations {
		if len(r.Endpoints) == 2 {
			pairs = append(pairs, pair(r))
		}
	}
	return pairs
}

func pair(r *state.Relation) []string {
	return []string{r.Endpoints[0].String(), r.Endpoints[1].String()}
}

// plainlyExposed reports whether "expose: true" says it all.
func plainlyExposed(app *state.Application) bool {
	all := app.Exposed[""]
	return len(app.Exposed) == 1 && len(all.Spaces) == 0 && slices.Equal(all.CIDRs, state.Everywhere().CIDRs)
}

func exposedEndpoints(app *state.Application) map[string]exposure {
	if plainlyExposed(app) {
		return nil
	}
	exposed := map[string]exposure{}
	for endpoint, e := range app.Exposed {
		exposed[endpoint] = exposure(e)
	}
	return exposed
}

func offers(s *state.State, app *state.Application) map[string]offer {
	all := map[string]offer{}
	for _, o := range s.OffersOf(app) {
		acl := maps.Clone(o.Users)
		// Every offer starts with that.
		if acl[state.Everyone] == state.Read {
			delete(acl, state.Everyone)
		}
		all[o.Name] = offer{Endpoints: slices.Sorted(maps.Keys(o.Endpoints)), ACL: acl}
	}
	return all
}
