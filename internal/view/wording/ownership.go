package wording

import (
	"cmp"

	"github.com/kballard/go-shellquote"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func ownership(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.SharedObjectKept:
		return leftToDeployment(r.Object.String(), r.Owner)
	case diag.SharedUnitsKept:
		return leftToDeployment("the surplus units of "+r.Application, r.Owner)
	case diag.ApplicationNameReused:
		if r.Pruning {
			return messagef("application %s is not this deployment's: it runs %s, and the record says %s", r.Application, r.Live, r.Recorded).
				hintf("a deploy without --prune takes it off the record")
		}
		return messagef("application %s is no longer this deployment's: it runs %s, and the record says %s", r.Application, r.Live, r.Recorded)
	case diag.RemovingOtherCharm:
		return messagef("application %s is not this bundle's: it runs %s, not %s", r.Application, r.Live, cmp.Or(r.Expected, "a local charm")).
			hintf("--except %s leaves it", r.Application)
	case diag.DamagedEntryDropped:
		return messagef("dropping the damaged entry %s from the record", r.Key)
	case diag.DamagedEntryBlocksRemoval:
		return messagef("cannot remove anything while the record's entry %s is damaged: it may list what would go", r.Key).
			hintf("deploy that bundle again, with its overlays and without --prune, to mend the entry; or erase it with --drop-entry %s", shellquote.Join(r.Key))
	case diag.DamagedEntryIgnored:
		return messagef("ignoring the model annotation %s, which is a damaged entry of the record", r.Key).
			hintf("--drop-entry %s erases it", shellquote.Join(r.Key))
	case diag.UnknownDamagedEntry:
		return messagef("the record has no damaged entry %s", r.Key.Name).suggest(r.Key.Alternatives)
	}
	return text{}
}

func leftToDeployment(what string, owner diag.OtherDeployment) text {
	left := messagef("leaving %s, which deployment %q records", what, owner.Name)
	if owner.MayBeThis {
		return left.hintf("if that is this bundle, add --name %s", shellquote.Join(owner.Name))
	}
	return left
}
