package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/base"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/devices"
	"github.com/juju/juju/storage"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Render writes a bundle in the modern format, with what Juju allows only in an
// overlay in a second document. It warns of what Juju cannot read. With
// origins, a comment gives the source of each value.
func Render(b *Bundle, origins bool) ([]byte, diag.List) {
	r := &renderer{bundle: b, origins: origins}
	documents := []*yaml.Node{r.mainDocument()}
	if overlay := r.overlayDocument(); len(overlay.Content) > 0 {
		documents = append(documents, overlay)
	}
	for name, override := range natural.All(b.Overrides) {
		r.problems.Warnf(override.At, "option %q for every application is left out: only the charms tell which have it", name).
			Hintf("set it for each application by name")
	}
	r.warnOfSubordinates()
	text, err := encode(documents)
	if err != nil {
		r.problems.Errorf(diag.Pos{}, "cannot write the bundle: %v", err)
		return nil, r.problems
	}
	return text, r.problems
}

// warnOfSubordinates covers what IfPrincipal says and a bundle cannot.
func (r *renderer) warnOfSubordinates() {
	var unsure []string
	for name, app := range natural.All(r.bundle.Applications) {
		if app.IfPrincipal {
			unsure = append(unsure, name)
		}
	}
	if len(unsure) > 0 {
		r.problems.Warnf(r.bundle.Applications[unsure[0]].At, "num_units is written for %s, though a subordinate charm can have none", diag.Join(unsure)).
			Hintf("remove it from any that is a subordinate")
	}
}

func encode(documents []*yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	var err error
	for _, document := range documents {
		err = errors.Join(err, encoder.Encode(document))
	}
	err = errors.Join(err, encoder.Close())
	return text.Bytes(), err
}

type renderer struct {
	bundle   *Bundle
	origins  bool
	problems diag.List
}

func (r *renderer) mainDocument() *yaml.Node {
	b := r.bundle
	document := mappingNode()
	if b.Name != "" {
		add(document, "name", stringNode(b.Name))
	}
	if b.Description != "" {
		add(document, "description", stringNode(b.Description))
	}
	if b.Kubernetes.Value {
		add(document, "bundle", r.from(b.Kubernetes.At, stringNode(kubernetes)))
	}
	add(document, "default-base", renderField(r, b.DefaultBase, baseNode))
	add(document, "saas", renderMap(b.Saas, func(saas *Saas) *yaml.Node {
		return add(mappingNode(), "url", r.from(saas.At, stringNode(saas.URL)))
	}))
	add(document, "machines", renderMap(b.Machines, func(machine *Machine) *yaml.Node {
		if machine.InModel {
			r.problems.Warnf(machine.At, "machine %s means the model's own, which a bundle cannot say", machine.ID).
				Hintf("deploy with --map-machines %s=%[1]s", machine.ID)
		}
		return r.machine(machine, withoutImage(machine.Constraints))
	}))
	add(document, "applications", renderMap(b.Applications, r.application))
	return add(document, "relations", renderList(b.Relations, func(relation Relation) *yaml.Node {
		pair := renderList(relation.Ends[:], func(end Endpoint) *yaml.Node { return stringNode(end.String()) })
		pair.Style = yaml.FlowStyle
		return r.from(relation.At, pair)
	}))
}

// overlayDocument holds what Juju refuses in a first document: offers,
// exposed endpoints and the image-id constraint.
func (r *renderer) overlayDocument() *yaml.Node {
	document := mappingNode()
	for _, machine := range r.bundle.Machines {
		if machine.Constraints.Value.HasImageID() {
			// An overlay's machines replace the bundle's, so all are repeated.
			add(document, "machines", renderMap(r.bundle.Machines, func(m *Machine) *yaml.Node { return r.machine(m, m.Constraints) }))
			break
		}
	}
	return add(document, "applications", renderMap(r.bundle.Applications, func(app *Application) *yaml.Node {
		n := mappingNode()
		if app.Constraints.Value.HasImageID() {
			add(n, "constraints", renderField(r, app.Constraints, constraintsNode))
		}
		add(n, "exposed-endpoints", renderMap(app.ExposedEndpoints, r.exposure))
		add(n, "offers", renderMap(app.Offers, r.offer))
		return unlessEmpty(n)
	}))
}

func withoutImage(c Field[constraints.Value]) Field[constraints.Value] {
	if c.Value.HasImageID() {
		return Field[constraints.Value]{}
	}
	return c
}

func (r *renderer) machine(machine *Machine, c Field[constraints.Value]) *yaml.Node {
	n := mappingNode()
	add(n, "base", renderField(r, machine.Base, baseNode))
	add(n, "constraints", renderField(r, c, constraintsNode))
	add(n, "annotations", renderMap(machine.Annotations, r.annotation))
	if len(n.Content) == 0 {
		n.Style = yaml.FlowStyle
		return r.from(machine.At, n)
	}
	return n
}

func (r *renderer) application(app *Application) *yaml.Node {
	units := "num_units"
	if r.bundle.Kubernetes.Value {
		units = "scale"
	}
	n := mappingNode()
	add(n, "charm", r.from(app.Charm.At, stringNode(cmp.Or(app.Charm.Path, app.Charm.Name))))
	add(n, "channel", renderField(r, app.Channel, func(c charm.Channel) *yaml.Node { return stringNode(c.String()) }))
	add(n, "revision", renderField(r, app.Revision, intNode))
	add(n, "base", renderField(r, app.Base, baseNode))
	add(n, units, renderField(r, app.Units, intNode))
	add(n, "to", renderList(app.To, r.placement))
	add(n, "constraints", renderField(r, withoutImage(app.Constraints), constraintsNode))
	add(n, "expose", renderField(r, app.Expose, boolNode))
	add(n, "trust", renderField(r, app.Trust, boolNode))
	add(n, "options", renderMap(app.Options, r.option))
	add(n, "annotations", renderMap(app.Annotations, r.annotation))
	add(n, "bindings", renderFields(r, app.Bindings, stringNode))
	add(n, "storage", renderFields(r, app.Storage, storageNode))
	add(n, "devices", renderFields(r, app.Devices, deviceNode))
	return add(n, "resources", renderMap(app.Resources, r.resource))
}

func (r *renderer) placement(p Placement) *yaml.Node {
	warn := func(reason string) {
		r.problems.Warnf(p.At, "juju deploy refuses placement %q: %s", p, reason).Hintf("juju bundler deploy reads it")
	}
	host := r.bundle.Applications[p.Name]
	switch {
	case p.Target == OnHost || p.Target == InZone:
		warn("it knows no hosts or zones")
	case p.Beside() && host == nil:
		warn("the application is not in the bundle")
	case p.Target == BesideUnit && p.Unit >= host.Units.Value:
		warn("the unit is not in the bundle")
	}
	return r.from(p.At, stringNode(p.String()))
}

// option keeps the quoting of a boolean or a number, since only the charm
// knows whether it is one.
func (r *renderer) option(text Text) *yaml.Node {
	if text.Null {
		return r.from(text.At, bareNode("null"))
	}
	if !text.Bare || !looksTyped(text.Value) {
		return r.annotation(text)
	}
	if !isCanonical(text.Value) {
		r.problems.Warnf(text.At, "juju deploy reads this option as a boolean or a number, not as it is written").
			Hintf("quote it if the charm wants a string")
	}
	return r.from(text.At, bareNode(text.Value))
}

func (r *renderer) annotation(text Text) *yaml.Node {
	if isInclude(text.Value) {
		// The format has no escape, and the next reader would open that file.
		r.problems.Errorf(text.At, "cannot write the included text: it starts like an include itself")
		return nil
	}
	return r.from(text.At, stringNode(text.Value))
}

// resource writes a file by its absolute path, so that the result can be saved
// anywhere. What names no file is taken for an image.
func (r *renderer) resource(resource Resource) *yaml.Node {
	if resource.Source == "" {
		return r.from(resource.At, intNode(resource.Revision))
	}
	source := resource.Source
	if resource.Path != "" && (strings.HasPrefix(source, ".") || exists(resource.Path)) {
		source = resource.Path
	}
	return r.from(resource.At, stringNode(source))
}

func (r *renderer) exposure(exposure Exposure) *yaml.Node {
	n := mappingNode()
	add(n, "expose-to-spaces", r.words(exposure.At, exposure.Spaces))
	return add(n, "expose-to-cidrs", r.words(exposure.At, exposure.CIDRs))
}

func (r *renderer) offer(offer *Offer) *yaml.Node {
	n := mappingNode()
	add(n, "endpoints", r.words(offer.At, offer.Endpoints))
	return add(n, "acl", renderFields(r, offer.ACL, stringNode))
}

func (r *renderer) words(at diag.Pos, words []string) *yaml.Node {
	return renderList(words, func(word string) *yaml.Node { return r.from(at, stringNode(word)) })
}

// from notes where a value was written, if origins are wanted.
func (r *renderer) from(at diag.Pos, n *yaml.Node) *yaml.Node {
	if r.origins && at.File != "" {
		// A line break in a file's name would end the comment.
		quoted := strconv.Quote(at.String())
		n.LineComment = "# " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\\`, `\`)
	}
	return n
}

func renderField[T any](r *renderer, field Field[T], render func(T) *yaml.Node) *yaml.Node {
	if !field.Stated {
		return nil
	}
	return r.from(field.At, render(field.Value))
}

func renderFields[T any](r *renderer, m map[string]Field[T], render func(T) *yaml.Node) *yaml.Node {
	return renderMap(m, func(field Field[T]) *yaml.Node { return renderField(r, field, render) })
}

func baseNode(b base.Base) *yaml.Node {
	return stringNode(b.DisplayString())
}

func constraintsNode(c constraints.Value) *yaml.Node {
	return stringNode(c.String())
}

func storageNode(c storage.Constraints) *yaml.Node {
	var parts []string
	if c.Pool != "" {
		parts = append(parts, c.Pool)
	}
	parts = append(parts, strconv.FormatUint(c.Count, 10))
	if c.Size > 0 {
		parts = append(parts, fmt.Sprintf("%dM", c.Size))
	}
	return stringNode(strings.Join(parts, ","))
}

func deviceNode(c devices.Constraints) *yaml.Node {
	text, separator := fmt.Sprintf("%d,%s", c.Count, c.Type), ","
	for key, value := range natural.All(c.Attributes) {
		text += separator + key + "=" + value
		separator = ";"
	}
	return stringNode(text)
}
