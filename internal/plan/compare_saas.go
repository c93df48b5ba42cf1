package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

func compareSaas(in Input) ([]Consume, findings) {
	var consumes []Consume
	var found findings
	for _, name := range in.Options.Scope.Saas(in.Bundle) {
		saas := in.Bundle.Saas[name]
		switch remote := in.Model.RemoteOffers[saas.URL]; {
		case in.Model.Saas[name] != nil:
			found.add(reportLiveSaas(name, saas, in.Model.Saas[name]))
		case in.Model.Applications[name] != nil:
			found.problems.Error(saas.At, diag.SaasNameTakenInModel{Saas: name})
		case in.defers(name):
			found.leave(Difference{Kind: Deferred, Subject: object.Saas(name), Aspect: AspectURL, New: sensitive.Plain(saas.URL)})
			found.problems.Warn(saas.At, diag.SaasDeferred{Saas: name, URL: saas.URL})
		case in.leavesOut(name):
			continue
		case remote.Refusal != "":
			found.problems.Error(saas.At, diag.RemoteOfferUnusable{Saas: name, URL: saas.URL, Cause: remote.Refusal, Missing: remote.Missing})
		default:
			consumes = append(consumes, Consume{Name: name, URL: saas.URL})
		}
	}
	return consumes, found
}

func reportLiveSaas(name string, stated *bundle.Saas, live *model.Saas) findings {
	var found findings
	if live.Terminated() {
		found.leave(differing(Fixed, object.Saas(name), AspectStatus, string(status.Terminated), string(status.Active)))
		found.problems.Warn(stated.At, diag.LiveSaasTerminated{Saas: name})
	}
	if live.Status.Value == status.Error {
		found.add(reportOutOfService(stated.At, object.Saas(name), live.Status))
	}
	if !live.Consumes(stated.URL) {
		found.leave(differing(Fixed, object.Saas(name), AspectURL, live.URL, stated.URL))
		found.problems.Warn(stated.At, diag.LiveSaasOfOtherOffer{Saas: name, Live: live.URL, Wanted: stated.URL})
	}
	return found
}

func reportOutOfService(at diag.Pos, subject object.Object, is model.Status) findings {
	var found findings
	found.leave(Difference{Kind: OutOfService, Subject: subject, Aspect: AspectStatus, Old: sensitive.Plain(string(is.Value)), Message: is.Message})
	found.problems.Warn(at, diag.OutOfService{Object: subject, Status: is.Value, Message: is.Message})
	return found
}
