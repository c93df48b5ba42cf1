package view

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Verdict ends the text of a diff. Other formats have only the exit code.
func (r *Report) Verdict(v plan.Verdict) {
	r.Unchecked(v.Unchecked)
	r.update(func() {
		if r.Format != Text {
			return
		}
		switch {
		case v.Differs():
			r.Out.linef(yellow, "The model differs from the bundle: %s.", describeDrift(v))
		case len(v.Unchecked) > 0:
			r.Out.linef(yellow, "No difference was found, but not everything could be checked.")
		case v.Listed > 0:
			r.Out.linef(green, "The model has everything that the bundle states. --strict would count %s.", english.Count(v.Listed, "other difference"))
		default:
			r.Out.linef(green, "The model matches the bundle.")
		}
	})
}

// SiteVerdict ends the text of a diff of several models, given the names of those that differ.
func (r *Report) SiteVerdict(differing []string) {
	r.update(func() {
		if r.Format != Text || len(r.parts) == 0 {
			return
		}
		r.Out.write("\n")
		if len(differing) > 0 {
			r.Out.linef(yellow, "The site differs from its bundles in %s.", english.Named("model", natural.Sorted(differing)))
		} else {
			r.Out.linef(green, "No difference was found in any model.")
		}
	})
}

var uncheckedPhrases = map[diag.Subject]string{
	diag.Charms:    "the options, endpoints, storage and resources of charms that could not be read",
	diag.Cluster:   "the version of Kubernetes",
	diag.Zones:     "zones",
	diag.Devices:   "the devices of live applications",
	diag.Hardware:  "constraints on hardware that the cloud does not report",
	diag.Offers:    "offers",
	diag.Revisions: "whether live charms are up to date",
	diag.Secrets:   "secrets",
	diag.Settings:  "what saved status does not have, such as options",
	diag.Storage:   "the storage of live applications",
}

// Unchecked ends a dry run with what it could not check. The JSON has that in its plan.
func (r *Report) Unchecked(subjects []diag.Subject) {
	r.update(func() {
		to := r.Out
		if r.Format == DOT {
			to = r.Log
		}
		if len(subjects) > 0 && r.Format != JSON {
			to.linef(yellow, "Not checked: %s.", strings.Join(each(subjects, func(s diag.Subject) string { return uncheckedPhrases[s] }), "; "))
		}
	})
}

func describeDrift(v plan.Verdict) string {
	var parts []string
	if v.Errors > 0 {
		parts = append(parts, english.Count(v.Errors, "error")+" that would stop a deploy")
	}
	if v.Changes > 0 {
		parts = append(parts, english.Count(v.Changes, "change")+" to make")
	}
	if v.Counted > 0 {
		parts = append(parts, english.Count(v.Counted, "difference")+" that deploy does not change")
	}
	return strings.Join(parts, ", ")
}

func describeUnaccounted(d plan.Difference) string {
	if d.Subject.Kind == object.KindMachine {
		return fmt.Sprintf("machine %s has no units, and no deployment uses it", object.MachineRef{ID: d.Subject.Name, Name: d.Old.String()})
	}
	return fmt.Sprintf("%s is not in the bundle, or in any other deployment", d.Subject)
}
