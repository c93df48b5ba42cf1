package yamltree

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// variablesKey is the top-level key whose entries are variables.
const variablesKey = "variables"

// Var is an argument of --var. Its name is a variable's key or its anchor.
type Var struct {
	Name, Value string
}

func (v Var) node() *Node {
	return Argument("--var "+v.Name, v.Value)
}

// variable is one entry under variablesKey.
type variable struct {
	key string
	// argument is the value of its --var, or nil.
	argument *Node
}

// findVariables returns a document's variables, by the node of their value.
func (p *Parser) findVariables(root *yaml.Node) map[*yaml.Node]variable {
	found := map[*yaml.Node]variable{}
	for sectionKey, section := range pairs(root) {
		if sectionKey.Value != variablesKey {
			continue
		}
		for key, value := range pairs(section) {
			v := variable{key: key.Value}
			if value.Anchor != "" {
				p.variableNames = append(p.variableNames, key.Value, value.Anchor)
				v.argument = p.argumentFor(key.Value, value.Anchor)
			}
			found[value] = v
		}
	}
	return found
}

func (p *Parser) argumentFor(key, anchor string) *Node {
	for _, v := range slices.Backward(p.Variables) {
		if v.Name == key || v.Name == anchor {
			return v.node()
		}
	}
	return nil
}

// variableValue returns what a variable stands for: its --var if it has one, and
// otherwise the value that was written.
func (b *builder) variableValue(v variable, y *yaml.Node, written *Node) (*Node, *diag.Problem) {
	value := written
	if v.argument != nil {
		var problem *diag.Problem
		value, problem = b.argumentValue(y, v.argument)
		if problem != nil {
			return nil, problem
		}
		value.walk(func(n *Node) { n.Variable = v.key })
	}
	if sensitive.IsSecretName(v.key) || sensitive.IsSecretName(y.Anchor) {
		value.walk(func(n *Node) { n.Secret = true })
	}
	return value, nil
}

// argumentValue reads a --var as text if it replaces a scalar, and as YAML if it
// replaces a list or a mapping.
func (b *builder) argumentValue(replaced *yaml.Node, argument *Node) (*Node, *diag.Problem) {
	if replaced.Kind == yaml.ScalarNode {
		return argument, b.count(replaced, size{bytes: len(argument.Text)})
	}
	var parser Parser
	documents, problem := parser.Parse(argument.At.File, []byte(argument.Text), argument.Origin)
	if problem != nil {
		return nil, problem
	}
	if len(documents) == 0 {
		return &Node{At: argument.At}, nil
	}
	b.parser.duplicates = append(b.parser.duplicates, parser.duplicates...)
	return documents[0], b.count(replaced, parser.used)
}

// declareVariables notes a document's variables, and those that give an earlier
// document's variable another value.
func (p *Parser) declareVariables(document *Node) {
	section := document.Get(variablesKey)
	if section == nil {
		return
	}
	if p.declared == nil {
		p.declared = map[string]Entry{}
	}
	for _, entry := range section.Entries {
		first, isRepeat := p.declared[entry.Key]
		switch {
		case !isRepeat && entry.Anchored:
			p.declared[entry.Key] = entry
		case isRepeat && first.Value.Variable == "" && !first.Value.equal(entry.Value):
			p.redeclared = append(p.redeclared, repeat{first: first, last: entry})
		}
	}
}

// VariableProblems reports each --var that matched nothing, and each variable
// that a later document tried to change. Call it after the last file.
func (p *Parser) VariableProblems() diag.List {
	var problems diag.List
	for _, v := range p.Variables {
		if !slices.Contains(p.variableNames, v.Name) {
			problems.Error(v.node().At, diag.UnknownVariable{Name: v.Name, Alternatives: diag.AlternativesTo(v.Name, p.variableNames)})
		}
	}
	for _, r := range p.redeclared {
		problems.Warn(r.last.At, diag.VariableRedeclared{Name: diag.Excerpt(r.last.Key), FirstAt: r.first.At})
	}
	return problems
}
