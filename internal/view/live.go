package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/juju-bundler/juju-bundler/internal/filter"
)

const (
	frameEvery = 200 * time.Millisecond
	// liveRows is the most that the live progress takes of a tall terminal.
	liveRows = 12
)

// live is the part of a terminal that is drawn over and over.
type live struct {
	since time.Time
	timer *time.Timer
	// drawn counts the rows on the screen.
	drawn int
	over  bool
}

// animate starts redrawing, if there is a terminal to draw on. Frames come from
// a timer, so that a burst of events costs one frame.
func (r *Report) animate() {
	if r.Size == nil || r.Quiet || r.Format != Text || r.live.timer != nil || r.live.over {
		return
	}
	r.live.since = time.Now()
	r.live.timer = time.AfterFunc(frameEvery, func() {
		r.update(func() {
			if !r.live.over {
				r.live.timer.Reset(frameEvery)
			}
		})
	})
}

func (r *Report) stopAnimating() {
	r.live.over = true
	if r.live.timer != nil {
		r.live.timer.Stop()
	}
}

func (r *Report) erase() {
	if r.live.drawn > 0 {
		r.Log.write(fmt.Sprintf("\r\x1b[%dA\x1b[J", r.live.drawn))
		r.live.drawn = 0
	}
}

func (r *Report) draw() {
	if r.live.timer == nil {
		r.drawStep()
		return
	}
	r.drawFrame()
}

// drawStep shows the step before the plan. It is not animated, since logging in
// may ask for a password below it.
func (r *Report) drawStep() {
	if r.doing == "" || r.Size == nil || r.Quiet || r.HideSteps || r.live.over {
		return
	}
	columns, _ := r.Size()
	r.Log.write(r.Log.paint(faint, runewidth.Truncate(r.doing, columns-1, "…")) + "\n")
	r.live.drawn = 1
}

func (r *Report) drawFrame() {
	busy := filter.Keep(r.models(), func(m *Report) bool { return len(m.underWay)+len(m.waiting) > 0 })
	bar := r.transfers.bar()
	if r.live.over || (len(busy) == 0 && bar == "") {
		return
	}
	columns, rows := r.Size()
	var lines []string
	if bar != "" {
		lines = append(lines, bar)
	}
	titles := map[int]style{}
	for _, m := range busy {
		titles[len(lines)] = bold
		lines = append(lines, m.frame(max(2, min(liveRows, rows-1)/len(busy)))...)
	}
	// What has scrolled off the screen cannot be erased.
	lines = lines[:min(len(lines), max(2, rows-1))]
	var frame strings.Builder
	for i, line := range lines {
		frame.WriteString(r.Log.paint(cmp.Or(titles[i], plain), runewidth.Truncate(Clean(line), columns-1, "…")) + "\n")
	}
	// Wrapping is off meanwhile, in case the terminal has other ideas of a
	// character's width, which would spoil the count of rows.
	r.Log.write("\x1b[?7l" + frame.String() + "\x1b[?7h")
	r.live.drawn = len(lines)
}

func (r *Report) frame(rows int) []string {
	lines := []string{fmt.Sprintf("[%s] %s", time.Since(r.command().live.since).Truncate(time.Second), r.labelled("%s", r.frameTitle()))}
	for _, c := range r.running() {
		lines = append(lines, "  "+describe(c.Action))
	}
	if len(r.underWay) > 0 && len(r.waiting) > 0 {
		lines = append(lines, "Waiting for:")
	}
	for _, reason := range r.waiting {
		lines = append(lines, "  "+reason)
	}
	if len(lines) > rows {
		lines = append(lines[:rows-1], fmt.Sprintf("  and %d more lines", len(lines)-rows+1))
	}
	return lines
}

func (r *Report) frameTitle() string {
	if len(r.underWay) == 0 {
		return "Waiting for:"
	}
	title := fmt.Sprintf("%d/%d done", r.Done, r.total)
	if running := len(r.running()); running > 0 {
		title += fmt.Sprintf(", %d running", running)
	}
	if r.stage > 0 {
		title = fmt.Sprintf("Stage %d of %d: %s", r.stage, len(r.plan.Stages), title)
	}
	if r.Failed > 0 {
		title += fmt.Sprintf(", %d failed", r.Failed)
	}
	return title
}
