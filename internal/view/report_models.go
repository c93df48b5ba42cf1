package view

import (
	"fmt"
)

// This file lets one Report speak for several models. Each has a Report of its own, which
// shares the command's streams and terminal, and names the model in what it prints.

// ForModel adds the Report of one of the command's models. show says how its plans are shown.
func (r *Report) ForModel(name string, show Options) *Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	part := &Report{
		Out: r.Out.showing(show), Log: r.Log, Format: r.Format, Start: r.Start,
		Quiet: r.Quiet, Verbose: r.Verbose, Single: r.Single, Size: r.Size,
		model: name, label: name, whole: r,
	}
	r.parts = append(r.parts, part)
	return part
}

// Connected gives the model's full name, which JSON events have from then on.
func (r *Report) Connected(model string) {
	r.update(func() { r.model = model })
}

// Relabel changes what text calls one of several models. That is how a model.Error names it.
func (r *Report) Relabel(label string) {
	r.update(func() { r.label = label })
}

// command returns the Report that has the terminal.
func (r *Report) command() *Report {
	if r.whole != nil {
		return r.whole
	}
	return r
}

// models returns the Report of each of the command's models.
func (r *Report) models() []*Report {
	if len(r.parts) > 0 {
		return r.parts
	}
	return []*Report{r}
}

// labelled puts the model before some text, if the command has several.
func (r *Report) labelled(format string, args ...any) string {
	if r.whole == nil {
		return fmt.Sprintf(format, args...)
	}
	return r.label + ": " + fmt.Sprintf(format, args...)
}

// separate sets a model's plan apart from the one before it.
func (r *Report) separate() {
	if r.whole != nil && r.Format == Text && r.whole.hasPlans {
		r.Out.write("\n")
	}
	r.command().hasPlans = true
}
