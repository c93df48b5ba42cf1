package ready

import (
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// stallAfter is how long a wait goes without progress before it says so, and then
// before it says so again.
const stallAfter = 5 * time.Minute

// Stall is a wait that has seen no progress for some time.
type Stall struct {
	For time.Duration
	Progress
}

// Stalls notices when one wait stops getting anywhere. The zero value is ready to use.
//
// Progress is an item that the wait has not seen before, or fewer items than at the
// last progress. So a unit that goes round in circles makes none.
type Stalls struct {
	seen map[Pending]bool
	// left is how many items there were at the last progress, and since is when that was.
	left  int
	since time.Time
	// told is how long the stall had lasted when it was last reported.
	told time.Duration
}

// Look takes in what a wait has found, and reports whether it is time to tell of a stall.
func (s *Stalls) Look(progress Progress, now time.Time) (Stall, bool) {
	if s.seen == nil {
		s.seen = map[Pending]bool{}
	}
	advanced := len(progress.Pending) < s.left
	for _, p := range progress.Pending {
		advanced = advanced || !s.seen[p]
		s.seen[p] = true
	}
	if advanced {
		s.left, s.since, s.told = len(progress.Pending), now, 0
	}
	stalled := now.Sub(s.since).Truncate(stallAfter)
	if stalled == s.told || progress.Settling() {
		return Stall{}, false
	}
	s.told = stalled
	return Stall{For: stalled, Progress: progress}, true
}

// Acceptances returns what a goal would have to accept for the workloads among some
// pending items to count as ready.
func Acceptances(pending []Pending) []Acceptance {
	var acceptances []Acceptance
	for _, p := range pending {
		a := Acceptance{Application: model.ApplicationOf(p.Object.Name), Status: p.Status}
		if p.Reason == Workload && status.ValidWorkloadStatus(p.Status) && !slices.Contains(acceptances, a) {
			acceptances = append(acceptances, a)
		}
	}
	return acceptances
}
