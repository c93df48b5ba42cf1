package render

import (
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (r *renderer) actions(all section) {
	for application, actions := range natural.All(r.bundle.Actions) {
		for _, trigger := range bundle.Triggers {
			if action, stated := actions.Stated[trigger]; stated && !actions.Removed {
				r.action(all.in(application), string(trigger), action)
			}
		}
	}
}

func (r *renderer) action(s section, trigger string, action bundle.Action) {
	switch {
	case action.Name == "":
		s.set(trigger, r.withOrigin(action.At, bareNode("null")))
	case len(action.Params) == 0:
		s.set(trigger, r.text(action.At, action.Name))
	default:
		s.in(trigger).set("run", r.text(action.At, action.Name))
		for name, param := range natural.All(action.Params) {
			s.in(trigger).in("with").set(name, r.withOrigin(param.At, r.param(param)))
		}
	}
}

// param writes a list or a mapping on one line. Its scalars keep their quotes, as options do.
func (r *renderer) param(p bundle.Param) *yaml.Node {
	n := &yaml.Node{Style: yaml.FlowStyle}
	switch text := p.Content.Reveal(); {
	case p.Kind == yamltree.List:
		n.Kind = yaml.SequenceNode
		for _, item := range p.Items {
			n.Content = append(n.Content, r.param(item))
		}
	case p.Kind == yamltree.Mapping:
		n.Kind = yaml.MappingNode
		for key, entry := range natural.All(p.Entries) {
			n.Content = append(n.Content, r.writer.stringNode(key), r.param(entry))
		}
	case p.Bare && looksTyped(text):
		return bareNode(text)
	case p.Included && bundle.IsInclude(text):
		r.problems.Error(p.At, diag.IncludeNotRendered{})
		fallthrough
	default:
		return r.writer.stringNode(text)
	}
	return n
}

func warnOfActions(b *bundle.Bundle) diag.List {
	var problems diag.List
	for _, actions := range natural.All(b.Actions) {
		if len(actions.Stated) > 0 && !actions.Removed && len(problems) == 0 {
			problems.Warn(actions.At, diag.JujuRefusesActions{})
		}
	}
	return problems
}
