package ready

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// A database charm stops its refresh after the first unit, until the operator runs an
// action. On Kubernetes the other pods keep the old charm. On machines every unit has
// the new one and is active, and only the application's own status tells.

// ResumeActions are the names of that action, newest first.
var ResumeActions = []string{"resume-refresh", "resume-upgrade"}

// stoppedAfter is longer than the gap between two units of a refresh that goes on.
const stoppedAfter = 5 * time.Second

// resumeOn finds the unit in a status such as "run `resume-refresh` on unit 2".
var resumeOn = regexp.MustCompile("resume-\\w+`? on unit (\\d+)")

// Resumption is the action that takes a stopped refresh further.
type Resumption struct{ Model, Unit, Action string }

// SeemsStopped reports whether an application's status is that of a refresh which has
// stopped. That counts only if its charm has one of ResumeActions.
func SeemsStopped(s *model.Snapshot, app *model.Application) bool {
	asks := func(action string) bool { return strings.Contains(app.Status.Message, action) }
	if app.Status.Value != status.Active && slices.ContainsFunc(ResumeActions, asks) {
		return true
	}
	behind := filter.Keep(app.Units, func(u *model.Unit) bool { return u.UpgradingFrom != "" })
	isBusy := func(u *model.Unit) bool {
		return u.Agent.Value != status.Idle || s.Now.Sub(u.Agent.Since) < stoppedAfter
	}
	return len(behind) > 0 && len(behind) < len(app.Units) && !slices.ContainsFunc(app.Units, isBusy)
}

// stoppedRefresh goes ahead of the other items, since it is why they are pending.
func (j *judge) stoppedRefresh(app *model.Application) {
	action := j.goal.Resumable[app.Name]
	if action == "" || !SeemsStopped(j.snapshot, app) {
		return
	}
	resume := Resumption{Model: j.snapshot.Name, Unit: app.Name + "/leader", Action: action}
	if named := resumeOn.FindStringSubmatch(app.Status.Message); named != nil {
		resume.Unit = app.Name + "/" + named[1]
	}
	j.verdict.Pending = slices.Insert(j.verdict.Pending, 0, Pending{Reason: RefreshStopped, Object: object.Application(app.Name), Resume: resume})
}
