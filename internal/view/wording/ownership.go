package wording

import (
	"github.com/kballard/go-shellquote"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func ownership(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.SharedObjectKept:
		return leftToDeployment(r.Object.String(), r.Owner)
	case diag.SharedUnitsKept:
		return leftToDeployment("the surplus units of "+r.Application, r.Owner)
	case diag.NameReused:
		difference := describeIdentity(r.Object, r.Live)
		if r.Recorded != "" {
			difference += ", and the record says " + r.Recorded
		}
		if r.Pruning {
			return messagef("%s does not belong to this deployment: %s", r.Object, difference).hintf("a deploy without --prune removes it from the record")
		}
		return messagef("%s no longer belongs to this deployment: %s", r.Object, difference)
	case diag.RemovingNamesake:
		return messagef("%s does not belong to this bundle: %s, not %s", r.Object, describeIdentity(r.Object, r.Live), r.Expected).
			hintf("--except %s leaves it", r.Object.Name)
	case diag.RemovingUncheckedCharm:
		return messagef("cannot tell whether application %s belongs to this bundle: it runs %s, and no charm can be read at %s", r.Application, r.Live, r.Path).
			hintf("put the charm back; or leave it with --except %s, and remove it with juju", r.Application)
	case diag.DamagedEntryDropped:
		return messagef("erasing the damaged entry %s from the record", r.Key)
	case diag.DamagedEntryBlocksRemoval:
		return messagef("cannot remove anything while the record's entry %s is damaged: it may protect something that would be removed", r.Key).
			hintf("deploy that bundle again, with its overlays and without --prune, to repair the entry; or erase it with --drop-entry %s", shellquote.Join(r.Key))
	case diag.DamagedEntryIgnored:
		return messagef("ignoring the model annotation %s, which is a damaged entry of the record", r.Key).
			hintf("--drop-entry %s erases it", shellquote.Join(r.Key))
	case diag.UnknownDamagedEntry:
		return messagef("the record has no damaged entry %s", r.Key.Name).suggest(r.Key.Alternatives)
	}
	return text{}
}

func leftToDeployment(what string, owner diag.OtherDeployment) text {
	left := messagef("not removing %s, which belongs to deployment %q", what, owner.Name)
	if owner.MayBeThis {
		return left.hintf("if that is this bundle, add --name %s", shellquote.Join(owner.Name))
	}
	return left
}

// describeIdentity words what tells an object from another of its name.
func describeIdentity(o object.Object, identity string) string {
	switch o.Kind {
	case object.KindSaas:
		return "it consumes " + identity
	case object.KindOffer:
		return "it is made by " + identity
	}
	return "it runs " + identity
}
