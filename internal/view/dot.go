package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// node stands for one change, or for a group of relations.
type node struct {
	id      int
	lines   []string
	kind    plan.Kind
	changes []*plan.Change
}

// DOT prints a plan's dependency graph for Graphviz.
//
// A real bundle has more relations than anything else. Drawn one by one they
// hide the rest, so those of one busy application share a node. Writes to the
// record, which nearly everything follows, are left out.
func (p *Printer) DOT(of *plan.Plan) {
	nodes, nodeOf := graph(of.Changes)
	p.write("digraph plan {\n")
	p.write(`  graph [rankdir=LR, ranksep=1.2, nodesep=0.15, fontname="Helvetica", labelloc=t, label=` + dotLabel([]string{of.Model.Name}) + "];\n")
	p.write(`  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];` + "\n")
	p.write(`  edge [arrowsize=0.6, tailport=e, headport=w];` + "\n")
	for _, n := range nodes {
		p.write(fmt.Sprintf("  c%d [label=%s, fillcolor=%q];\n", n.id, dotLabel(n.lines), fill(n.kind)))
	}
	for _, n := range nodes {
		attributes := `color="gray25", weight=8`
		if n.kind == plan.KindRelate {
			attributes = `color="#9db8d9"`
		}
		drawn := map[*node]bool{nil: true}
		for _, c := range n.changes {
			for _, before := range c.After {
				if from := nodeOf[before]; !drawn[from] {
					drawn[from] = true
					p.write(fmt.Sprintf("  c%d -> c%d [%s];\n", from.id, n.id, attributes))
				}
			}
		}
	}
	p.write("}\n")
}

func graph(changes []*plan.Change) (nodes []*node, nodeOf map[*plan.Change]*node) {
	relations := map[string]int{}
	for _, c := range changes {
		if r, ok := c.Action.(plan.Relate); ok {
			relations[r.Ends[0].Application]++
			relations[r.Ends[1].Application]++
		}
	}
	nodeOf = map[*plan.Change]*node{}
	hubs := map[string]*node{}
	for _, c := range changes {
		n := &node{id: c.ID, kind: c.Action.Kind(), lines: []string{describe(c.Action)}}
		switch a := c.Action.(type) {
		case plan.Record:
			continue
		case plan.Deploy:
			n.lines = []string{"deploy " + a.Application}
		case plan.Relate:
			slices.SortFunc(a.Ends[:], func(x, y model.Endpoint) int {
				return cmp.Or(relations[y.Application]-relations[x.Application], cmp.Compare(x.Application, y.Application))
			})
			hub := a.Ends[0].Application
			n.lines = []string{"relate " + hub + " to"}
			hubs[hub] = cmp.Or(hubs[hub], n)
			n = hubs[hub]
			n.lines = append(n.lines, "    "+a.Ends[1].String())
		}
		if nodeOf[c], n.changes = n, append(n.changes, c); n.id == c.ID {
			nodes = append(nodes, n)
		}
	}
	return nodes, nodeOf
}

func fill(kind plan.Kind) string {
	colours := map[plan.Kind]string{
		plan.KindDeploy: "#d5f0d0", plan.KindAddUnits: "#fdf1c7", plan.KindAddMachines: "#fbd5b5",
		plan.KindRelate: "#dbe8f7", plan.KindRemove: "#f8c9c9",
	}
	return cmp.Or(colours[kind], "#eeeeee")
}

// dotLabel quotes lines, each aligned to the left.
func dotLabel(lines []string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	return `"` + strings.Join(each(lines, func(line string) string { return escaper.Replace(Clean(line)) + `\l` }), "") + `"`
}
