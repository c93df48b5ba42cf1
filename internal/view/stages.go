package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// stages prints the steps of an ordered upgrade, and what each waits for.
func (p *Printer) stages(stages []plan.Stage) {
	if len(stages) > 0 {
		p.heading("Stages")
	}
	for i, stage := range stages {
		title := strings.Join(stage.Applications, ", ")
		// Nothing waits for the last stage, so only its changes need naming.
		if i == len(stages)-1 && len(stage.Applications) > itemisedAtMost {
			title = "the remaining " + english.Count(len(stage.Applications), "application")
		}
		p.linef(plain, "  %d. %s", i+1, title)
		for _, step := range stageSteps(i+1, stage) {
			p.linef(faint, "      %s", step)
		}
	}
}

func stageSteps(number int, stage plan.Stage) []string {
	if len(stage.Refreshed)+len(stage.Awaited) == 0 {
		return []string{"nothing to change"}
	}
	var steps []string
	switch {
	case number == 2:
		steps = append(steps, "wait for stage 1 to be ready")
	case number == 3:
		steps = append(steps, "wait for stages 1 and 2 to be ready")
	case number > 3:
		steps = append(steps, fmt.Sprintf("wait for stages 1 to %d to be ready", number-1))
	}
	for _, a := range stage.Actions {
		steps = append(steps, fmt.Sprintf("run %s on %s", a.Name, a.Receiver()))
	}
	if len(stage.Refreshed) > 0 {
		steps = append(steps, "refresh "+strings.Join(stage.Refreshed, ", "))
	}
	if len(stage.Awaited) > 0 {
		steps = append(steps, "wait for "+strings.Join(stage.Awaited, ", ")+" to be ready")
	}
	for _, secret := range stage.Rotated {
		steps = append(steps, "replace the content of secret "+secret)
	}
	if len(stage.Configured) > 0 {
		steps = append(steps, "configure "+strings.Join(stage.Configured, ", "))
	}
	return steps
}

type jsonStage struct {
	Applications []string `json:"applications"`
	// WaitsFor lists the applications that must be ready before it starts.
	WaitsFor   []string     `json:"waits-for"`
	Refreshed  []string     `json:"refreshed"`
	Configured []string     `json:"configured"`
	Actions    []jsonAction `json:"actions,omitempty"`
	Rotated    []string     `json:"rotated,omitempty"`
}

func stagesJSON(stages []plan.Stage) []jsonStage {
	earlier := []string{}
	return each(stages, func(s plan.Stage) jsonStage {
		stage := jsonStage{s.Applications, earlier, append([]string{}, s.Refreshed...), append([]string{}, s.Configured...), each(s.Actions, actionJSON), s.Rotated}
		earlier = slices.Concat(earlier, s.Applications)
		return stage
	})
}
