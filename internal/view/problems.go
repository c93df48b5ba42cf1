package view

import (
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// Problems prints each problem, with its hint on a line of its own so that a
// flag in it is easy to copy. One that many lines of a file have is printed once.
func (p *Printer) Problems(problems []wording.Problem) {
	styles := map[diag.Severity]style{diag.Error: red, diag.Warning: yellow, diag.Note: faint}
	lines := map[wording.Problem][]string{}
	for _, problem := range problems {
		key := withoutLine(problem)
		lines[key] = append(lines[key], strconv.Itoa(problem.At.Line))
	}
	for _, problem := range problems {
		key := withoutLine(problem)
		repeats, unprinted := lines[key]
		if !unprinted {
			continue
		}
		bare := problem
		bare.Hint = ""
		p.marked("", styles[problem.Severity], string(problem.Severity)+":", bare.String())
		if len(repeats) > few {
			p.linef(faint, "  also on lines %s", english.Join(repeats[1:]))
			delete(lines, key)
		}
		if problem.Hint != "" {
			p.Line("  " + problem.Hint)
		}
	}
}

func withoutLine(problem wording.Problem) wording.Problem {
	problem.At.Line = 0
	return problem
}
