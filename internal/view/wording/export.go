package wording

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func export(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnknownExportName:
		return messagef("the model has no deployment named %q on record", r.Deployment.Name).suggest(r.Deployment.Alternatives)
	case diag.LocalCharmExported:
		return messagef("%s runs %s, which only this model has", r.Application, r.URL).
			hintf("to deploy it elsewhere, write the path of the charm's files")
	case diag.CharmStoreCharmExported:
		return messagef("%s runs %s, which is from the old Charm Store", r.Application, r.URL).
			hintf("to deploy it, write the name of a charm on Charmhub")
	case diag.ResourcesNotExported:
		return messagef("%s: uploaded resources are left out: %s", r.Application, english.Join(r.Resources)).
			hintf("--out DIR writes each to a private file")
	case diag.ResourceNotDownloaded:
		return messagef("%s: resource %s is left out, since the controller did not return it: %s", r.Application, r.Resource, r.Cause).
			hintf("to deploy it elsewhere, write its file or its image")
	case diag.ResourceNotComparable:
		return messagef("%s: resource %s is left out, since a deploy could not tell that it is unchanged, and would upload it again", r.Application, r.Resource).
			hintf("to deploy it elsewhere, write %s", cmp.Or(r.Image, "its file or its image"))
	case diag.StorageNotExported:
		return messagef("%s: storage is left out, because the controller did not report its directives", r.Application)
	case diag.OffersNotExported:
		return messagef("any offers are left out, since only an admin of the model can list them")
	case diag.EveryoneNotExported:
		return messagef("any grant to everyone@external is left out of these offers, because this controller does not report it: %s", english.Join(r.Offers))
	case diag.MachinesNotExported:
		return messagef("machines with no units are left out, since a bundle cannot have them: %s", list(r.Machines))
	case diag.HiddenConstraintsNotExported:
		return messagef("any tags, spaces and zones among the machines' constraints are left out, because this controller does not report them")
	case diag.ContainersNotExported:
		return messagef("these units get a container of their own, since a bundle cannot nest containers "+
			"or put two units of one application in one: %s", english.Join(r.Units))
	case diag.SecretsNotExported:
		return messagef("secret values are left out: %s", english.Join(r.Names)).
			hintf("--out DIR writes each to a private file, and --show-secrets prints them")
	case diag.SecretContentNotExported:
		return messagef("the content of secret %s is left out", english.Join(r.Secrets)).hintf("another model must have it already, or get it from an overlay")
	case diag.IncludesNotExported:
		return messagef("values that start like an include are left out: %s", english.Join(r.Names)).hintf("--out DIR writes each to a file")
	case diag.NamesakeNotExported:
		return messagef("%s is left out, since it no longer runs %s, which this deployment gave it", r.Application, r.Recorded)
	case diag.RelationsNotExported:
		return messagef("relations to the rest of the model are left out: %s", list(r.Relations))
	case diag.AddedStorageNotExported:
		return messagef("storage that was added to single units is left out, since a bundle gives all units the same: %s", english.Join(r.Storage))
	case diag.UploadNotPinned:
		return messagef("%s: resource %s is not pinned: it was uploaded, and the bundle does not name it", r.Application, r.Resource).
			hintf("another model gets the channel's revision, unless the bundle names the file or the image")
	case diag.PinsNotChecked:
		return messagef("%s: this revision could not be read, so the lock has the resources of its channel: %s", r.Application, english.Join(r.Resources)).
			hintf("if a deploy says that the charm lacks one, delete its line")
	case diag.LocalCharmNotPinned:
		return messagef("%s is not pinned: its charm is local", r.Application)
	}
	return text{}
}
