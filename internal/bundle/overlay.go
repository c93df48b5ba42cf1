package bundle

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Overlay is one overlay file, and what it supplied to the merged bundle. A run
// that forgets the file would otherwise take those things to be unwanted.
type Overlay struct {
	// Name is the file's base name.
	Name string
	// Blank marks a file with nothing in it but comments. Placeholder marks one
	// that holds just {}, which says on purpose that it supplies nothing.
	Blank, Placeholder bool

	// Applications, Offers, Saas, Secrets and Relations are those that this file
	// added: the bundle and the earlier overlays lacked them. Names are in natural order.
	Applications, Offers, Saas, Secrets []string
	Relations                           []Relation
	// UnitCounts names the applications whose num_units or scale this file was
	// the last to set.
	UnitCounts []string
}

// NewOverlay describes a parsed overlay file. Bundle.CreditOverlays adds what it
// supplied.
func NewOverlay(src Source, documents []*yamltree.Node) *Overlay {
	hasContent := slices.ContainsFunc(documents, func(document *yamltree.Node) bool { return !document.IsEmpty() })
	return &Overlay{
		Name:        filepath.Base(src.Name),
		Blank:       len(documents) == 0,
		Placeholder: len(documents) > 0 && !hasContent,
	}
}

// Layer is a document in the bundle format, and the overlay file that brought it
// in. Overlay is nil for the bundle's own documents.
type Layer struct {
	Document *yamltree.Node
	Overlay  *Overlay
}

// CreditOverlays sets OverlayFiles, with what each supplied. The layers are
// those that b was merged from, the weakest first.
func (b *Bundle) CreditOverlays(overlays []*Overlay, layers []Layer) {
	if len(overlays) == 0 {
		return
	}
	s := suppliers{
		applications: map[string]*supplier{}, saas: map[string]*supplier{}, secrets: map[string]*supplier{},
		relations: map[object.Relation]*Overlay{},
	}
	for _, layer := range layers {
		s.add(layer)
	}
	for name, app := range natural.All(b.Applications) {
		// A name is unknown only if its section's key was misspelt, which is an error.
		if supplier := s.applications[name]; supplier != nil {
			supplier.creditApplication(app)
		}
	}
	for _, name := range natural.Keys(b.Saas) {
		if supplier := s.saas[name]; supplier != nil && supplier.addedBy != nil {
			supplier.addedBy.Saas = append(supplier.addedBy.Saas, name)
		}
	}
	for _, name := range natural.Keys(b.Secrets) {
		if supplier := s.secrets[name]; supplier != nil && supplier.addedBy != nil {
			supplier.addedBy.Secrets = append(supplier.addedBy.Secrets, name)
		}
	}
	for _, relation := range b.Relations {
		if overlay := s.relations[relation.ID()]; overlay != nil {
			overlay.Relations = append(overlay.Relations, relation)
		}
	}
	for _, overlay := range overlays {
		overlay.Offers = natural.Sorted(overlay.Offers)
		b.OverlayFiles = append(b.OverlayFiles, *overlay)
	}
}

// suppliers follows the layers, and notes which overlay each thing came from. A
// nil overlay is the bundle itself.
type suppliers struct {
	applications, saas, secrets map[string]*supplier
	relations                   map[object.Relation]*Overlay
}

// supplier says where the parts of an application, a saas or a secret came from.
type supplier struct {
	addedBy *Overlay
	offers  map[string]*Overlay
	// The length of "to" is the number of units unless countStated.
	countBy, placedBy *Overlay
	countStated       bool
}

func (s suppliers) add(layer Layer) {
	document, overlay := layer.Document, layer.Overlay
	removed := map[string]bool{}
	for _, entry := range slices.Concat(document.Get("services").Pairs(), document.Get("applications").Pairs()) {
		if !IsFetched(entry) && addOrRemove(s.applications, entry, overlay, removed) {
			s.applications[entry.Key].addFields(entry.Value, overlay)
		}
	}
	for _, entry := range document.Get("saas").Pairs() {
		addOrRemove(s.saas, entry, overlay, removed)
	}
	for _, entry := range document.Get("secrets").Pairs() {
		addOrRemove(s.secrets, entry, overlay, map[string]bool{})
	}
	maps.DeleteFunc(s.relations, func(ends object.Relation, _ *Overlay) bool {
		return removed[ends[0].Application] || removed[ends[1].Application]
	})
	for _, relation := range document.Get("relations").List() {
		if len(relation.Items) == 2 {
			s.addRelation(relation.Items, overlay)
		}
	}
}

// addOrRemove takes in an application, a saas or a secret, and reports whether it stays.
func addOrRemove(known map[string]*supplier, entry yamltree.Entry, overlay *Overlay, removed map[string]bool) bool {
	if entry.Value.IsNull() {
		delete(known, entry.Key)
		removed[entry.Key] = true
		return false
	}
	if known[entry.Key] == nil {
		known[entry.Key] = &supplier{addedBy: overlay}
	}
	return true
}

func (s suppliers) addRelation(pair []*yamltree.Node, overlay *Overlay) {
	var ends [2]object.Endpoint
	for i, end := range pair {
		// A faulty endpoint is not in the bundle, so its relation is never looked up.
		ends[i], _ = parseEndpoint(strings.TrimSpace(JoinColon(end).Text))
	}
	id := object.Between(ends[0], ends[1])
	if _, known := s.relations[id]; !known {
		s.relations[id] = overlay
	}
}

// addFields takes in one layer's keys for an application.
func (s *supplier) addFields(application *yamltree.Node, overlay *Overlay) {
	if units, scale := application.Get("num_units"), application.Get("scale"); units != nil || scale != nil {
		s.countBy, s.countStated = overlay, !units.IsEmpty() || !scale.IsEmpty()
	}
	if application.Get("to") != nil {
		s.placedBy = overlay
	}
	offers := application.Get("offers")
	if offers != nil && offers.Kind != yamltree.Mapping {
		s.offers = nil
	}
	for _, offer := range offers.Pairs() {
		if _, known := s.offers[offer.Key]; offer.Value.IsNull() {
			delete(s.offers, offer.Key)
		} else if !known {
			put(&s.offers, offer.Key, overlay)
		}
	}
}

func (s *supplier) creditApplication(app *Application) {
	if overlay := s.addedBy; overlay != nil {
		overlay.Applications = append(overlay.Applications, app.Name)
	}
	countBy := s.countBy
	if !s.countStated && app.Units.Value == len(app.To) {
		countBy = cmp.Or(s.placedBy, s.countBy)
	}
	if countBy != nil && app.Units.Stated {
		countBy.UnitCounts = append(countBy.UnitCounts, app.Name)
	}
	for name := range app.Offers {
		if overlay := s.offers[name]; overlay != nil {
			overlay.Offers = append(overlay.Offers, name)
		}
	}
}
