package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func load(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.EmptyBundleFile:
		return messagef("the bundle is empty")
	case diag.BundleNotMapping:
		return messagef(`a bundle is a mapping with keys such as "applications", not %s`, yamlShapes[r.Got])
	case diag.DeployerFileAsOverlay:
		return messagef("this is a juju-deployer file with named targets, which cannot be an overlay of a bundle").
			hintf("give the file of targets first, or move one target's keys to the top level")
	case diag.TargetFlagWithBundle:
		return messagef("%s is a bundle, and has no named targets", r.File).hintf("leave the flag out")
	case diag.MalformedVarFlag:
		return messagef("the form is NAME=VALUE")
	}
	return text{}
}
