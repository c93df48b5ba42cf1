package record

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Deployment lists what a named bundle has put in the model.
type Deployment struct {
	Name         string            `json:"name"`
	Applications []string          `json:"applications,omitempty"`
	Offers       []string          `json:"offers,omitempty"`
	Saas         []string          `json:"saas,omitempty"`
	Relations    []object.Relation `json:"relations,omitempty"`
	// Secrets lists those of the bundle's section, whoever made them. SecretMark tells who did.
	Secrets []string `json:"secrets,omitempty"`
	// Grants lists those of secrets that the deployment made, in order.
	Grants []Grant `json:"grants,omitempty"`
	// Settings holds those of the model itself that the bundle states.
	Settings []Setting `json:"settings,omitempty"`
	// Overlays is all that the first format knew of overlays: how many there were.
	// It is zero once Sources has them all.
	Overlays int `json:"overlays"`
	// Charms names the charm that each application ran. It is nil in the first format.
	Charms map[string]string `json:"charms,omitempty"`
	// SaasURLs has the offer that the bundle named for each saas. It too is nil in the first format.
	SaasURLs map[string]string `json:"saas-urls,omitempty"`
}

// Grant is an application's access to a secret.
type Grant struct {
	// Secret is its name, or its URI if it has none.
	Secret      string `json:"secret"`
	Application string `json:"application"`
}

// SetGrants keeps those that are to the deployment's own applications.
func (d *Deployment) SetGrants(grants []Grant) {
	grants = filter.Keep(grants, func(g Grant) bool { return slices.Contains(d.Applications, g.Application) })
	slices.SortFunc(grants, func(a, b Grant) int {
		return cmp.Or(natural.Compare(a.Secret, b.Secret), natural.Compare(a.Application, b.Application))
	})
	d.Grants = slices.Compact(grants)
}

// NewDeployment returns a deployment of the given objects.
func NewDeployment(name string, objects []object.Object) Deployment {
	objects = object.Sorted(objects)
	d := Deployment{
		Name:         name,
		Applications: object.IDs(object.KindApplication, objects),
		Offers:       object.IDs(object.KindOffer, objects),
		Saas:         object.IDs(object.KindSaas, objects),
		Secrets:      object.IDs(object.KindSecret, objects),
	}
	for _, o := range objects {
		if o.Kind == object.KindRelation {
			d.Relations = append(d.Relations, o.Ends)
		}
	}
	return d
}

// Objects returns all that the deployment lists, in order.
func (d Deployment) Objects() []object.Object {
	objects := slices.Concat(
		object.Named(object.KindApplication, d.Applications),
		object.Named(object.KindOffer, d.Offers),
		object.Named(object.KindSaas, d.Saas),
	)
	for _, r := range d.Relations {
		objects = append(objects, r.Object())
	}
	return append(objects, object.Named(object.KindSecret, d.Secrets)...)
}

// Sources lists the overlays and variables that one bundle was deployed with.
type Sources struct {
	// Deployment is the bundle's name. One with no name is known by its Applications.
	Deployment   string   `json:"deployment,omitempty"`
	Applications []string `json:"applications,omitempty"`
	List         []Source `json:"list"`
}

// Source is something that the operator must give again on every run, with what
// would be missing from the bundle without it.
type Source struct {
	Kind SourceKind `json:"kind"`
	// Name is the file's, without its directory, or the variable's.
	Name    string          `json:"name"`
	Objects []object.Object `json:"objects,omitempty"`
	// UnitCounts names the applications whose number of units it set.
	UnitCounts []string `json:"unit-counts,omitempty"`
}

// SourceKind says which flag gives a source.
type SourceKind string

// The kinds of source.
const (
	Overlay  SourceKind = "overlay"
	Variable SourceKind = "variable"
	// Placeholder is an overlay that holds only {}, and has no other left to retire.
	Placeholder SourceKind = "placeholder"
)

// belongsTo reports whether the entry is that of a bundle. A bundle that has been
// given a name takes over the entry that it had without one, but not that of another
// bundle with which it only shares some applications.
func (s Sources) belongsTo(deployment string, applications []string) bool {
	if s.Deployment != "" {
		return s.Deployment == deployment
	}
	if !filter.Overlap(s.Applications, applications) {
		return false
	}
	lacking := filter.Without(s.Applications, applications)
	for _, source := range s.List {
		lacking = filter.Without(lacking, object.IDs(object.KindApplication, source.Objects))
	}
	return deployment == "" || len(lacking) == 0
}

// SourcesOfOthers returns those of the bundles with no name that share an application with this one.
func (r Record) SourcesOfOthers(deployment string, applications []string) []Source {
	var list []Source
	for _, s := range r.Sources {
		if filter.Overlap(s.Applications, applications) && !s.belongsTo(deployment, applications) {
			list = append(list, s.List...)
		}
	}
	return list
}

// SourcesOf returns the sources on record for a bundle, whose name may be empty.
func (r Record) SourcesOf(deployment string, applications []string) []Source {
	var list []Source
	for _, s := range r.Sources {
		if s.belongsTo(deployment, applications) {
			list = append(list, s.List...)
		}
	}
	return list
}

// SetSources replaces a bundle's sources. An empty list erases them.
func (r *Record) SetSources(s Sources) {
	var others []Sources
	given := s.Applications
	for _, old := range r.Sources {
		if old.belongsTo(s.Deployment, given) {
			// A run that lacks an overlay lacks its applications too.
			s.Applications = natural.Sorted(slices.Concat(s.Applications, old.Applications))
		} else {
			others = append(others, old)
		}
	}
	r.Sources = others
	if s.Deployment != "" {
		s.Applications = nil
	}
	if len(s.List) > 0 && (s.Deployment != "" || len(s.Applications) > 0) {
		r.Sources = append(r.Sources, s)
	}
}
