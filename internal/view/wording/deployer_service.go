package wording

import (
	"cmp"

	"github.com/kballard/go-shellquote"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func deployerService(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.NullService:
		return messagef("service %.80q has no value, and there is none to remove", r.Service).
			hintf("write {} to deploy the charm of that name")
	case diag.ForceMachineIgnored:
		return messagef(`force-machine is ignored, because "to" is set at %s`, r.To).hintf("remove one of them")
	case diag.ServicePlacementsIgnored:
		return messagef(`service %.80q has %s, so "to" is ignored from entry %d on`, r.Service, english.Count(r.Units, "unit"), r.Units+1).
			hintf("shorten the list, or set num_units to %d", r.Placements)
	case diag.ServiceGainsContainer:
		return messagef("placement %.80q makes a container, which juju-deployer did not", r.Placement).
			hintf("to use the machine itself, remove the container type")
	case diag.ShadowedInclude:
		return messagef("including %s, as juju-deployer did, and not %s", r.Used, r.Shadowed).hintf("rename one of them")
	case diag.CheckoutSearchFailed:
		return messagef("cannot look for a checkout of charm %.80q: %s", r.Charm, r.Cause).hintf("check JUJU_REPOSITORY")
	case diag.MissingCheckout:
		return missingCheckout(r)
	case diag.BranchesShareCheckout:
		return messagef("service %.80q has another branch than that at %s, and both would be cloned to %s", r.Service, r.OtherAt, r.Path).
			hintf(`give one of them another name under "charm"`)
	case diag.BranchNotFetched:
		return messagef("each checkout is used as it is: no branch is fetched, updated or compared with it")
	case diag.BuildNotRun:
		return messagef("the build command is not run").hintf("build the charm in %s before deploying", r.Path)
	case diag.CharmSourceIgnored:
		return messagef("%s is ignored, since the charm is %.200q", r.Key, r.Charm).hintf("remove it")
	case diag.CharmsWithoutCheckout:
		return messagef("charms with no checkout under %s come from Charmhub: %s",
			cmp.Or(r.Repository, "the working directory"), english.Join(r.Charms))
	case diag.ConsumerNotMapping:
		return messagef("the relations of %.80q must be a mapping, not %s", r.Consumer, yamlShapes[r.Got]).
			hintf(`list the other ends under "consumes"`)
	case diag.MissingConsumes:
		return messagef(`the relations of %.80q have no "consumes"`, r.Consumer).hintf("list the other ends under it")
	case diag.RelationWeightsIgnored:
		return messagef("weights are ignored: each relation is made as soon as both of its ends exist")
	}
	return text{}
}

var branchFaults = map[diag.BranchFault]string{
	diag.BazaarBranch:      "a Bazaar branch, which fetch cannot clone",
	diag.BadBranchURL:      "a branch that is not a path, USER@HOST:PATH, or a git, http, https, ssh or file URL",
	diag.BadBranchRevision: "a branch that does not end in a valid ;BRANCH, @REVISION or #changeref=CHANGE/PATCHSET",
}

func missingCheckout(r diag.MissingCheckout) text {
	source, remedy := "a local charm", "put it at "+r.Path
	switch {
	case r.Fault != "":
		source, remedy = branchFaults[r.Fault], "check it out yourself at "+r.Path
	case r.Source == diag.CheckoutBranch:
		source, remedy = "a branch", "clone it to "+r.Path+" with "+fetchCommand(r.Fetch)
	case r.Source == diag.CheckoutBuild:
		source, remedy = "a build command, which Bundler does not run", "put the built charm at "+r.Path
	}
	return messagef("service %.80q has no checkout, and names %s", r.Service, source).
		hintf(`%s, set JUJU_REPOSITORY, or write "charm: ch:%s" for Charmhub`, remedy, r.Charm)
}

func fetchCommand(c diag.FetchCommand) string {
	args := []string{"juju", "bundler", "fetch", c.File}
	if c.Target != "" {
		args = append(args, "--target", c.Target)
	}
	command := `"` + shellquote.Join(append(args, "--out", cmp.Or(c.Folder, "."))...) + `"`
	if c.HasOverlays {
		command += " and the same overlays"
	}
	return command
}
