package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func modelChecks(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.CharmsNotChecked:
		t := messagef("not checked: the options, endpoints, storage and resources of %s, because their charms could not be read", english.Join(r.Applications))
		if len(r.Overrides) > 0 {
			return t.hintf("each also gets any of these options that its charm has: %s", english.Join(r.Overrides))
		}
		return t
	case diag.SavedStatusNotChecked:
		return messagef("not checked, because saved status does not have them: Bundler's record, spaces, charm revisions in the store, " +
			"and the options, constraints, annotations and resources of live applications")
	case diag.NameTakenBySaas:
		return messagef("%s: the model has a saas of that name", r.Application)
	case diag.ZonesNotChecked:
		return messagef("not checked: the zones that units are placed in, because the controller did not list any")
	case diag.ClusterNotChecked:
		return messagef("not checked: the version of Kubernetes that %s needs, because the controller did not report the cluster's", r.Application)
	case diag.UnknownZone:
		return messagef("the cloud has no zone %q", r.Zone.Name).suggest(r.Zone.Alternatives)
	case diag.CommandsDisabled:
		return commandsDisabled(r)
	case diag.WouldWaitForDying:
		return messagef("a deploy would first wait for %s to be removed, and then plan again", english.Join(r.Names))
	}
	return text{}
}

func commandsDisabled(r diag.CommandsDisabled) text {
	what, commands := "changes to", "all"
	if r.Removals {
		what, commands = "removals from", "remove-object"
	}
	t := messagef("%s model %s are blocked", what, r.Model)
	if r.Comment != "" {
		t.message += ": " + r.Comment
	}
	return t.hintf("juju enable-command %s allows them again", commands)
}
