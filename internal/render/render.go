// Package render writes a bundle as YAML in the modern bundle format.
package render

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Bundle returns a bundle's text, with its secrets revealed. What Juju allows only
// in an overlay goes in a second document, and what Juju cannot read gets a
// warning. With origins, a comment gives the source of each value.
func Bundle(b *bundle.Bundle, origins bool) ([]byte, diag.List) {
	return (&renderer{bundle: b, origins: origins}).render()
}

// Overlay is Bundle for an overlay, which may have nothing in it. That of a
// fetch also says what each application was fetched for.
func Overlay(b *bundle.Bundle, fetchedFor map[string]*bundle.Application) ([]byte, diag.List) {
	text, problems := (&renderer{bundle: b, fetchedFor: fetchedFor}).render()
	if len(text) == 0 && problems.Errors() == 0 {
		// An empty file would count as an overlay that was lost.
		text = []byte("{}\n")
	}
	return text, problems
}

type renderer struct {
	bundle     *bundle.Bundle
	fetchedFor map[string]*bundle.Application
	origins    bool
	writer     *writer
	problems   diag.List
}

func (r *renderer) render() ([]byte, diag.List) {
	b := r.bundle
	r.writer = &writer{}
	r.mainDocument(r.writer.document())
	r.overlayDocument(r.writer.document())
	text, err := r.writer.finish()
	if err != nil {
		r.problems.Error(diag.Pos{}, diag.RenderFailed{Cause: err.Error()})
		return nil, r.problems
	}
	return text, slices.Concat(r.problems, warnings(b), warnOfSecrets(b), warnOfActions(b), warnOfModelSettings(b))
}

func (r *renderer) mainDocument(top section) {
	b := r.bundle
	if b.Name != "" {
		top.set("name", r.writer.stringNode(b.Name))
	}
	if b.Description != "" {
		top.set("description", r.writer.stringNode(b.Description))
	}
	if b.Kubernetes.Value {
		top.set("bundle", r.text(b.Kubernetes.At, "kubernetes"))
	}
	top.set("default-base", textField(r, b.DefaultBase, base.Base.DisplayString))
	r.modelSettings(top)
	for name, saas := range natural.All(b.Saas) {
		top.in("saas").in(name).set("url", r.text(saas.At, saas.URL))
	}
	r.secrets(top.in("secrets"))
	for _, machine := range natural.All(b.Machines) {
		r.machine(top.in("machines"), machine, withoutImage(machine.Constraints))
	}
	for name, app := range natural.All(b.Applications) {
		s := top.in("applications").in(name)
		r.application(s, app)
		if asked := r.fetchedFor[name]; asked != nil {
			r.application(s.in(bundle.FetchedForKey), asked)
		}
	}
	for _, relation := range b.Relations {
		ends := []*yaml.Node{r.writer.stringNode(relation.Ends[0].String()), r.writer.stringNode(relation.Ends[1].String())}
		pair := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: ends}
		top.in("relations").push(r.withOrigin(relation.At, pair))
	}
	r.actions(top.in("actions"))
}

// overlayDocument writes what Juju refuses in a first document: offers, exposed
// endpoints and the image-id constraint.
func (r *renderer) overlayDocument(top section) {
	hasImage := func(machine *bundle.Machine) bool { return machine.Constraints.Value.HasImageID() }
	if slices.ContainsFunc(slices.Collect(maps.Values(r.bundle.Machines)), hasImage) {
		// An overlay's machines replace the bundle's, so all are repeated.
		for _, machine := range natural.All(r.bundle.Machines) {
			r.machine(top.in("machines"), machine, machine.Constraints)
		}
	}
	for name, app := range natural.All(r.bundle.Applications) {
		s := top.in("applications").in(name)
		if app.Constraints.Value.HasImageID() {
			s.set("constraints", textField(r, app.Constraints, constraints.Value.String))
		}
		for endpoint, exposure := range natural.All(app.ExposedEndpoints) {
			r.exposure(s.in("exposed-endpoints").in(endpoint), exposure)
		}
		for offerName, offer := range natural.All(app.Offers) {
			r.offer(s.in("offers").in(offerName), offer)
		}
	}
}

func withoutImage(c bundle.Field[constraints.Value]) bundle.Field[constraints.Value] {
	if c.Value.HasImageID() {
		return bundle.Field[constraints.Value]{}
	}
	return c
}

func (r *renderer) machine(machines section, machine *bundle.Machine, c bundle.Field[constraints.Value]) {
	if !machine.Base.Stated && !c.Stated && len(machine.Annotations) == 0 {
		machines.set(machine.ID, r.withOrigin(machine.At, &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}))
		return
	}
	s := machines.in(machine.ID)
	s.set("base", textField(r, machine.Base, base.Base.DisplayString))
	s.set("constraints", textField(r, c, constraints.Value.String))
	setAll(s.in("annotations"), machine.Annotations, r.userText)
}

func (r *renderer) application(s section, app *bundle.Application) {
	unitsKey := "num_units"
	if r.bundle.Kubernetes.Value {
		unitsKey = "scale"
	}
	// An overlay need not name the charm.
	if name := app.Charm.String(); name != "" {
		s.set("charm", r.text(app.Charm.At, name))
	}
	s.set("channel", textField(r, app.Channel, charm.Channel.String))
	s.set("revision", bareField(r, app.Revision, strconv.Itoa))
	s.set("base", textField(r, app.Base, base.Base.DisplayString))
	s.set(unitsKey, bareField(r, app.Units, strconv.Itoa))
	for _, placement := range app.To {
		s.in("to").push(r.text(placement.At, placement.String()))
	}
	s.set("constraints", textField(r, withoutImage(app.Constraints), constraints.Value.String))
	s.set("expose", bareField(r, app.Expose, strconv.FormatBool))
	s.set("trust", bareField(r, app.Trust, strconv.FormatBool))
	setAll(s.in("options"), app.Options, r.option)
	setAll(s.in("annotations"), app.Annotations, r.userText)
	setAll(s.in("bindings"), app.Bindings, r.stringField)
	for name, directive := range natural.All(app.Storage) {
		s.in("storage").set(name, textField(r, directive, storage.Directive.String))
	}
	for name, directive := range natural.All(app.Devices) {
		s.in("devices").set(name, textField(r, directive, devices.Constraints.String))
	}
	setAll(s.in("resources"), app.Resources, r.resource)
}

// option leaves a boolean or a number quoted or not, as it was written, since
// only the charm knows whether it is one.
func (r *renderer) option(option bundle.Text) *yaml.Node {
	if option.Null {
		return r.withOrigin(option.At, bareNode("null"))
	}
	if text := option.Content.Reveal(); option.Bare && looksTyped(text) && !isCanonical(text) {
		r.problems.Warn(option.At, diag.JujuRetypesOption{})
	}
	return r.setting(option)
}

func (r *renderer) userText(text bundle.Text) *yaml.Node {
	if text.Included && bundle.IsInclude(text.Content.Reveal()) {
		// The format has no escape, so the next reader would open that file.
		r.problems.Error(text.At, diag.IncludeNotRendered{})
		return nil
	}
	return r.text(text.At, text.Content.Reveal())
}

// resource writes a file by its absolute path, so that the result can be saved
// anywhere. Text that names no file is taken to be an image.
func (r *renderer) resource(resource bundle.Resource) *yaml.Node {
	if resource.Source == "" {
		return r.withOrigin(resource.At, intNode(resource.Revision))
	}
	if resource.Path == "" {
		return r.text(resource.At, resource.Source)
	}
	if _, err := os.Stat(resource.Path); err == nil || strings.HasPrefix(resource.Source, ".") {
		return r.text(resource.At, resource.Path)
	}
	return r.text(resource.At, resource.Source)
}

func (r *renderer) exposure(s section, exposure bundle.Exposure) {
	r.list(s.in("expose-to-spaces"), exposure.At, exposure.Spaces)
	r.list(s.in("expose-to-cidrs"), exposure.At, exposure.CIDRs)
}

func (r *renderer) offer(s section, offer *bundle.Offer) {
	r.list(s.in("endpoints"), offer.At, offer.Endpoints)
	setAll(s.in("acl"), offer.ACL, r.stringField)
}

func (r *renderer) list(s section, at diag.Pos, items []string) {
	for _, item := range items {
		s.push(r.text(at, item))
	}
}

func (r *renderer) stringField(field bundle.Field[string]) *yaml.Node {
	return r.text(field.At, field.Value)
}

func (r *renderer) text(at diag.Pos, text string) *yaml.Node {
	return r.withOrigin(at, r.writer.stringNode(text))
}

// withOrigin notes where a value was written, if origins are wanted.
func (r *renderer) withOrigin(at diag.Pos, n *yaml.Node) *yaml.Node {
	if r.origins && at.File != "" {
		// A line break in a file's name would end the comment.
		quoted := strconv.Quote(at.String())
		n.LineComment = "# " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\\`, `\`)
	}
	return n
}

// textField returns a field as a string, or nil if it is not stated.
func textField[T any](r *renderer, field bundle.Field[T], format func(T) string) *yaml.Node {
	if !field.Stated {
		return nil
	}
	return r.text(field.At, format(field.Value))
}

// bareField returns a number or a boolean, or nil if it is not stated.
func bareField[T any](r *renderer, field bundle.Field[T], format func(T) string) *yaml.Node {
	if !field.Stated {
		return nil
	}
	return r.withOrigin(field.At, bareNode(format(field.Value)))
}

// setAll writes a map in the order of its keys.
func setAll[V any](s section, values map[string]V, node func(V) *yaml.Node) {
	for key, value := range natural.All(values) {
		s.set(key, node(value))
	}
}
