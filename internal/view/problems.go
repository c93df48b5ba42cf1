package view

import (
	"fmt"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// Problems prints each problem, with its hint on a line of its own so that a flag in
// it is easy to copy. One that many lines of a file have is printed once, and so is
// a hint that many problems in a row have.
func (p *Printer) Problems(problems []wording.Problem) {
	styles := map[diag.Severity]style{diag.Error: red, diag.Warning: yellow, diag.Note: faint}
	problems, alsoOn := foldRepeats(problems)
	for len(problems) > 0 {
		group := problems[:1]
		if sharing := countSharingHint(problems); sharing > few {
			group = problems[:sharing]
		}
		problems = problems[len(group):]
		for _, problem := range group {
			bare := problem
			bare.Hint = ""
			p.marked("", styles[problem.Severity], string(problem.Severity)+":", bare.String())
			if lines := alsoOn[problem]; len(lines) > 0 {
				p.linef(faint, "  also on lines %s", english.Join(lines))
			}
		}
		switch first := group[0]; {
		case first.Hint != "" && len(group) > 1:
			p.hint(fmt.Sprintf("for these %s, %s", english.Count(len(group), string(first.Severity)), first.Hint))
		case first.Hint != "":
			p.hint(first.Hint)
		}
	}
}

func (p *Printer) hint(text string) {
	p.Line("  hint: " + text)
}

// countSharingHint counts the problems at the start that have the first one's severity and hint.
func countSharingHint(problems []wording.Problem) int {
	n := 1
	for n < len(problems) && problems[n].Hint == problems[0].Hint && problems[n].Severity == problems[0].Severity {
		n++
	}
	return n
}

// foldRepeats keeps only the first of a problem that many lines have, and returns its other lines.
func foldRepeats(problems []wording.Problem) (kept []wording.Problem, alsoOn map[wording.Problem][]string) {
	lines := map[wording.Problem][]string{}
	for _, problem := range problems {
		key := withoutLine(problem)
		lines[key] = append(lines[key], strconv.Itoa(problem.At.Line))
	}
	alsoOn = map[wording.Problem][]string{}
	for _, problem := range problems {
		key := withoutLine(problem)
		repeats, unprinted := lines[key]
		if !unprinted {
			continue
		}
		kept = append(kept, problem)
		if len(repeats) > few {
			alsoOn[problem] = repeats[1:]
			delete(lines, key)
		}
	}
	return kept, alsoOn
}

func withoutLine(problem wording.Problem) wording.Problem {
	problem.At.Line = 0
	return problem
}
