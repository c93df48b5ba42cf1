package wording

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func actions(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.ActionWithoutName:
		return messagef("%s names no action", r.Trigger).hintf("write its name, or {run: NAME, with: {KEY: VALUE}}, or null for none")
	case diag.ParameterWithoutValue:
		return messagef("a parameter of the action has no value").hintf("quote a value that contains a comma; for the charm's default, leave the parameter out")
	case diag.ActionsOfUnknownApplication:
		return messagef("the actions section names %q, which is not an application of the bundle", r.Application).
			hintf("remove the entry once its application has been pruned").didYouMean(r.Nearest)
	case diag.UnknownAction:
		charm := "its charm"
		if r.OnOldCharm {
			charm = "the charm that it runs now"
		}
		return messagef("%s: %s has no action %q", r.Application, charm, r.Action.Name).suggest(r.Action.Alternatives)
	case diag.UnknownParameter:
		return messagef("%s: action %s has no parameter %q", r.Application, r.Action, r.Parameter.Name).suggest(r.Parameter.Alternatives)
	case diag.MissingParameter:
		return messagef("%s: action %s needs parameter %s", r.Application, r.Action, r.Parameter).
			hintf("give it under with, as in {run: %s, with: {KEY: VALUE}}", r.Action)
	case diag.WrongParameterType:
		return messagef("%s: parameter %s of action %s must be of type %s", r.Application, r.Parameter, r.Action, strings.Join(r.Types, " or "))
	case diag.ParameterNotAllowed:
		return messagef("%s: action %s does not take that value for parameter %s", r.Application, r.Action, r.Parameter).
			hintf("choose from %s", shortList(r.Allowed))
	case diag.ActionOnLostUnits:
		return messagef("cannot run an action on %s, because the agents are not responding", english.Join(r.Units)).
			hintf("bring the agents back, or go on without the action with --skip-actions %s", r.Application)
	}
	return text{}
}
