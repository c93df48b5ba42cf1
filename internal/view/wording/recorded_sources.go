package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func recordedSources(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.RecordedSourceMissing:
		const hint = "add it to the command again; to stop using it, replace it once with a new overlay that contains only {}"
		if len(r.Pruned) > 0 {
			return messagef("this run does not have %s, which supplied %s", describeRecordedSource(r.Source), describeSupplies(r.Pruned)).hintf(hint)
		}
		return messagef("this run does not have %s, which the bundle was deployed with", describeRecordedSource(r.Source)).hintf(hint)
	case diag.UnnamedBundleSourceMissing:
		return messagef("a bundle with no name was deployed with %s, which supplied %s", describeRecordedSource(r.Source), describeSupplies(r.Pruned)).
			hintf("if that is this bundle, give it again; otherwise --except leaves the application out")
	case diag.FewerOverlaysThanRecorded:
		return messagef("%s was deployed with %s, and this run has %d", r.Deployment, english.Count(r.Recorded, "overlay"), r.Given).
			hintf("give the same overlays; to stop using one, replace it with a file that contains only {}")
	}
	return text{}
}

func describeRecordedSource(s diag.RecordedSource) string {
	if s.Variable {
		return "--var " + s.Name
	}
	return "overlay " + s.Name
}

func describeSupplies(supplies []diag.Supply) string {
	phrases := make([]string, len(supplies))
	for i, s := range supplies {
		phrases[i] = s.Object.String()
		if s.UnitCount {
			phrases[i] = "the number of units of " + s.Object.Name
		}
	}
	return english.Join(phrases)
}
