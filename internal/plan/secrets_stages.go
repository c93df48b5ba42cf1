package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// stageRotations moves each new content of a secret that is in use to the last stage that
// reads it. All readers hear of it at once, so in any earlier stage it would reach some
// before their turn.
func stageRotations(w work, want wanted) (work, diag.List) {
	var problems diag.List
	secrets := w.secrets
	w.secrets, w.stages = nil, slices.Clone(w.stages)
	for _, action := range secrets {
		update, _ := action.(UpdateSecret)
		if lastStageOf(w.stages, update.Readers) < 0 {
			w.secrets = append(w.secrets, action)
			continue
		}
		for _, app := range want.applications {
			if !app.statesSecret(update.Secret.Name) {
				continue
			}
			update.Readers = natural.Sorted(slices.Concat(update.Readers, []string{app.name}))
			if app.live == nil {
				problems.Error(app.spec.At, diag.NewReaderBeforeRotation{Application: app.name, Secret: update.Secret.Name})
			}
		}
		stage := &w.stages[lastStageOf(w.stages, update.Readers)]
		stage.rotations = append(stage.rotations, update)
	}
	return w, problems
}

// lastStageOf returns -1 if none of the applications is in a stage.
func lastStageOf(stages []stageWork, applications []string) int {
	for i, stage := range slices.Backward(stages) {
		if len(stage.among(applications)) > 0 {
			return i
		}
	}
	return -1
}
