package wording

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func deployerFile(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.TargetsNotMapping:
		return messagef("the file must be a mapping of targets, not %s", yamlShapes[r.Got])
	case diag.TargetNotMapping:
		return messagef("%.80q is ignored: a target is a mapping, not %s", r.Target, yamlShapes[r.Got]).
			hintf("indent a target's keys under its name")
	case diag.IncludeConfigIgnored:
		return messagef("include-config is ignored, because include-configs is set too").hintf("list every file under one of them")
	case diag.IncludeConfigNotPath:
		return messagef("include-config must be a path or a list of paths")
	case diag.IncludeConfigUnreadable:
		return messagef("cannot include %.200q: %s", r.Path, r.Cause)
	case diag.IncludeConfigIsBundle:
		return messagef("include-config needs a file of named targets, and this is a bundle").hintf("give it with --overlay")
	case diag.NoTargets:
		return messagef("the file has no named targets")
	case diag.TargetNotChosen:
		return messagef("there are %d targets: %s", len(r.Targets), english.Join(r.Targets)).
			hintf("choose one with --target; render --list-targets prints them all")
	case diag.UnknownTarget:
		return messagef("no target is named %q", r.Target.Name).suggest(r.Target.Alternatives)
	case diag.OverlayTargetsUnused:
		return messagef("no target in overlay %s is %.80q or one that it inherits, so they change nothing", r.Overlay, r.Target)
	case diag.InheritsNotName:
		return messagef("inherits must be a target's name or a list of names")
	case diag.UnknownParentTarget:
		return unknownParentTarget(r)
	case diag.InheritanceCycle:
		return messagef("targets inherit in a cycle: %.400s", strings.Join(r.Targets, " -> "))
	}
	return text{}
}

func unknownParentTarget(r diag.UnknownParentTarget) text {
	const remedy = "add the file that has it with --overlay or include-config"
	t := messagef("target %.80q inherits %.80q, which no file defines", r.Target, r.Parent)
	if r.Nearest != "" {
		return t.hintf("did you mean %q? Otherwise %s", r.Nearest, remedy)
	}
	return t.hintf(remedy)
}
