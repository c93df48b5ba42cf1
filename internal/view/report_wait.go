package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// Waiting says what the run is waiting for, each time that it looks.
func (r *Report) Waiting(progress ready.Progress) {
	reasons := describeProgress(progress)
	if r.streams() {
		reasons = each(progress.Pending, describePending)
	}
	r.update(func() {
		if slices.Equal(reasons, r.waiting) {
			return
		}
		r.waiting, r.command().doing = reasons, ""
		switch {
		case len(reasons) == 0:
			return
		case r.streams():
			r.Out.encode(jsonWaiting{header("waiting"), reasons, each(progress.Applications, tallyJSON), jsonModel{r.model}})
		case r.Size == nil && !r.Quiet:
			r.Log.Line(r.labelled("waiting for %s", abridge(reasons)))
		}
		r.command().animate()
	})
}

// Stalled names all that holds a wait up. It is a warning, so a quiet run prints it too.
func (r *Report) Stalled(stall ready.Stall) {
	flag := acceptingFlag(stall.Pending)
	r.update(func() {
		if r.streams() {
			r.Out.encode(jsonStalled{header("stalled"), int(stall.For.Seconds()), each(stall.Pending, describePending), flag, jsonModel{r.model}})
			return
		}
		r.Log.marked("", yellow, "warning:", r.labelled("no progress for %d minutes, while waiting for:", int(stall.For.Minutes())))
		for _, reason := range r.Log.listPending(stall.Pending) {
			r.Log.Line("  " + reason)
		}
		if flag != "" {
			r.Log.Line(acceptAdvice + " " + flag)
		}
	})
}

// abridge joins the first few of many reasons.
func abridge(reasons []string) string {
	const shown = 5
	if len(reasons) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(reasons[:shown], "; "), len(reasons)-shown)
	}
	return strings.Join(reasons, "; ")
}
