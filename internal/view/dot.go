package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

const (
	dotStyle = `  graph [rankdir=LR, ranksep=0.8, nodesep=0.12, fontname="Helvetica", labelloc=t];
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];
  edge [arrowsize=0.6, color="gray35", tailport=e, headport=w];
`
	dotLegend = "An arrow leads from a change to one that waits for it. A relation also waits for the application that it names."
)

// node stands for a change, and for those that are drawn with it.
type node struct {
	id    plan.ChangeID
	kind  plan.Kind
	stage int
	lines []string
	after []*node
}

// DOT prints a plan's dependency graph for Graphviz.
//
// Drawn edge for edge, a real bundle is a thicket. So writes to the record are
// left out, annotations join the change that they follow, and the relations of
// one application share a node.
func (p *Printer) DOT(of *plan.Plan) {
	nodes := graph(of.Changes)
	p.write("digraph plan {\n" + dotStyle)
	p.write(fmt.Sprintf("  label=%s;\n", dotLabel([]string{of.Model.Name, dotLegend, ""})))
	for _, n := range nodes {
		p.write(fmt.Sprintf("  c%d [label=%s, fillcolor=%q];\n", n.id, dotLabel(n.lines), fill(n.kind)))
	}
	for i := range of.Stages {
		inStage := filter.Keep(nodes, func(n *node) bool { return n.stage == i+1 })
		members := each(inStage, func(n *node) string { return fmt.Sprintf(" c%d;", n.id) })
		p.write(fmt.Sprintf("  subgraph cluster_%d { label=\"Stage %[1]d\";%s }\n", i+1, strings.Join(members, "")))
	}
	for _, n := range nodes {
		for _, from := range n.after {
			if from.kind == plan.KindAddMachines {
				// Machines feed many units. From the far side, those edges cross no others.
				p.write(fmt.Sprintf("  c%d -> c%d [dir=back, color=\"#d9822b\"];\n", n.id, from.id))
			} else {
				p.write(fmt.Sprintf("  c%d -> c%d [weight=4];\n", from.id, n.id))
			}
		}
	}
	p.write("}\n")
}

func graph(changes []plan.Change) []*node {
	var nodes []*node
	nodeOf, hubs, busier := map[plan.ChangeID]*node{}, map[string]*node{}, byRelations(changes)
	for _, c := range changes {
		n, after := &node{id: c.ID, kind: c.Action.Kind(), stage: c.Stage}, c.After
		line := describe(c.Action)
		switch a := c.Action.(type) {
		case plan.Record:
			continue
		case plan.Deploy:
			line = "deploy " + a.Application
		case plan.Annotate:
			if len(after) == 1 && nodeOf[after[0]] != nil {
				n, line = nodeOf[after[0]], "    then "+line
			}
		case plan.Relate:
			if c.Stage > 0 {
				// Drawn with its application's other relations, it would close a loop.
				break
			}
			ends := slices.SortedFunc(slices.Values(a.Relation.Ends[:]), busier)
			hub, other := ends[0].Application, ends[1]
			n.lines = []string{"relate " + hub + " to"}
			hubs[hub] = cmp.Or(hubs[hub], n)
			n, line = hubs[hub], "    "+other.String()
			after = filter.Keep(after, func(id plan.ChangeID) bool {
				return !slices.Contains(plan.Touches(changes[id-1].Action), other.Application)
			})
		}
		nodeOf[c.ID] = n
		n.lines = append(n.lines, line)
		if n.id == c.ID {
			nodes = append(nodes, n)
		}
		for _, before := range after {
			if from := nodeOf[before]; from != nil && from != n && !slices.Contains(n.after, from) {
				n.after = append(n.after, from)
			}
		}
	}
	return nodes
}

// byRelations orders endpoints by how many new relations their applications have.
func byRelations(changes []plan.Change) func(x, y object.Endpoint) int {
	relations := map[string]int{}
	for _, c := range changes {
		if r, ok := c.Action.(plan.Relate); ok {
			relations[r.Relation.Ends[0].Application]++
			relations[r.Relation.Ends[1].Application]++
		}
	}
	return func(x, y object.Endpoint) int {
		return cmp.Or(relations[y.Application]-relations[x.Application], cmp.Compare(x.Application, y.Application))
	}
}

func fill(kind plan.Kind) string {
	colours := map[plan.Kind]string{
		plan.KindDeploy: "#d5f0d0", plan.KindAddUnits: "#fdf1c7", plan.KindAddMachines: "#fbd5b5",
		plan.KindRelate: "#dbe8f7", plan.KindRemove: "#f8c9c9", plan.KindRevokeSecret: "#f8c9c9", plan.KindRunAction: "#e6d9f2",
	}
	return cmp.Or(colours[kind], "#eeeeee")
}

// dotLabel quotes lines, each aligned to the left.
func dotLabel(lines []string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	return `"` + strings.Join(each(lines, func(line string) string { return escaper.Replace(Clean(line)) + `\l` }), "") + `"`
}
