package bundle

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Trigger is the change that an action goes before. It is the action's key in the bundle.
type Trigger string

// The triggers.
const (
	BeforeRefresh Trigger = "before-refresh"
	BeforeRemove  Trigger = "before-remove"
)

// Triggers lists them all.
var Triggers = []Trigger{BeforeRefresh, BeforeRemove}

var (
	triggerKeys = Schema{
		section: diag.ActionsSection,
		known:   []string{string(BeforeRefresh), string(BeforeRemove)},
		closed:  true,
	}
	actionKeys = Schema{
		section:   diag.ActionSection,
		known:     []string{"run", "with"},
		wrongKeys: map[string]string{"action": "run", "name": "run", "params": "with", "parameters": "with"},
		closed:    true,
	}
)

// Actions is one application's entry in the actions section.
type Actions struct {
	At diag.Pos
	// Stated holds those that the bundle names, or sets to null.
	Stated map[Trigger]Action
	// Removed says that an overlay has taken the application out of the bundle.
	Removed bool
}

// Action is one of a charm's, with its parameters. The Name is empty if the bundle asks for none.
type Action struct {
	Name   string
	At     diag.Pos
	Params map[string]Param
	// Unread says that some of the parameters could not be read.
	Unread bool
}

// Param is the value of a parameter as it was written, since only the charm knows its type.
type Param struct {
	Kind yamltree.Kind
	// Text holds a scalar, Items a list, and Entries a mapping.
	Text
	Items   []Param
	Entries map[string]Param
}

// Secrets returns the secret scalars in a value.
func (p Param) Secrets() []sensitive.Value {
	var secrets []sensitive.Value
	if p.Content.IsSecret() {
		secrets = append(secrets, p.Content)
	}
	for _, item := range p.Items {
		secrets = append(secrets, item.Secrets()...)
	}
	for _, entry := range natural.All(p.Entries) {
		secrets = append(secrets, entry.Secrets()...)
	}
	return secrets
}

// with edits each scalar of a value. Those in its lists and mappings change in place.
func (p Param) with(edit func(Text) Text) Param {
	for i, item := range p.Items {
		p.Items[i] = item.with(edit)
	}
	for key, entry := range p.Entries {
		p.Entries[key] = entry.with(edit)
	}
	p.Text = edit(p.Text)
	return p
}

// Written returns a value on one line. It is secret if any part of it is.
func (p Param) Written() sensitive.Value {
	if len(p.Secrets()) > 0 {
		return sensitive.Secret(p.spell())
	}
	return sensitive.Plain(p.spell())
}

func (p Param) spell() string {
	var parts []string
	switch p.Kind {
	case yamltree.List:
		for _, item := range p.Items {
			parts = append(parts, item.spell())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case yamltree.Mapping:
		for key, entry := range natural.All(p.Entries) {
			parts = append(parts, key+": "+entry.spell())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return p.Content.Reveal()
}

// statesActions reports whether a value reads like the actions section.
func statesActions(n *yamltree.Node) bool {
	return slices.ContainsFunc(n.Pairs(), func(entry yamltree.Entry) bool { return triggerKeys.knowsAnyKey(entry.Value) })
}

func (d *decoder) decodeActions() {
	for application, s := range natural.All(d.draft.actions) {
		actions := &Actions{At: s.at, Stated: map[Trigger]Action{}, Removed: d.draft.removed[application] && d.draft.applications[application] == nil}
		for _, trigger := range Triggers {
			if n, stated := s.fields[string(trigger)]; stated {
				actions.Stated[trigger] = d.action(n, trigger)
			}
		}
		// A faulty application has been reported already.
		if !d.omitted[application] {
			put(&d.bundle.Actions, application, actions)
		}
	}
}

// action reads a name alone, or a mapping that may also have parameters.
func (d *decoder) action(n *yamltree.Node, trigger Trigger) Action {
	action, f := Action{At: n.At}, fields{"run": n}
	if n.IsNull() {
		return action
	}
	if n.Kind == yamltree.Mapping {
		f = d.fields(n, actionKeys)
	}
	if f["run"].IsEmpty() {
		d.problems.Error(n.At, diag.ActionWithoutName{Trigger: string(trigger)})
		return action
	}
	action.Name = d.text(f["run"], diag.BundleField(trigger))
	var complete bool
	action.Params, complete = d.params(d.entries(f["with"], "with"), false)
	action.Unread = !complete
	return action
}

// params reads the entries of a mapping. secret says that it is named like a secret.
func (d *decoder) params(entries []yamltree.Entry, secret bool) (params map[string]Param, complete bool) {
	complete = true
	for _, entry := range entries {
		param, ok := d.param(entry, secret)
		if ok {
			put(&params, entry.Key, param)
		}
		complete = complete && ok
	}
	return params, complete
}

func (d *decoder) param(entry yamltree.Entry, secret bool) (p Param, ok bool) {
	n := entry.Value
	p, secret = Param{Kind: n.Kind, Text: Text{At: entry.SetAt()}}, secret || n.Secret || sensitive.IsSecretName(entry.Key)
	switch n.Kind {
	case yamltree.Mapping:
		p.Entries, ok = d.params(n.Entries, secret)
	case yamltree.Null:
		// Inside braces, each piece of a value with commas reads as such a key.
		d.problems.Error(entry.At, diag.ParameterWithoutValue{})
	case yamltree.List:
		ok = true
		for _, item := range n.Items {
			param, read := d.param(yamltree.Entry{Key: entry.Key, At: item.At, Value: item}, secret)
			p.Items, ok = append(p.Items, param), ok && read
		}
	default:
		if p.Text, ok = d.userText(entry, diag.ParameterField); secret {
			p.Content = sensitive.Secret(p.Content.Reveal())
		}
	}
	return p, ok
}
