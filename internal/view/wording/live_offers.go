package wording

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func liveOffers(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.LiveSaasTerminated:
		return messagef("saas %s is terminated, as its offer has been removed", r.Saas).
			hintAtConsumingAgain(r.Saas)
	case diag.LiveSaasOfOtherOffer:
		return messagef("saas %s is %s, not %s, and that cannot be changed in place", r.Saas, r.Live, r.Wanted)
	case diag.SaasNameTakenInModel:
		return messagef("saas %s: the model has an application of that name", r.Saas)
	case diag.RemoteOfferUnusable:
		unusable := messagef("saas %s: cannot use offer %s: %s", r.Saas, r.URL, r.Cause)
		if r.Missing {
			return unusable.hintf("check the URL; if the offer is yet to be made, add -f with the site file that makes it, or --defer-saas")
		}
		return unusable
	case diag.SaasDeferred:
		return messagef("saas %s and its relations are left out, because there is no offer %s", r.Saas, r.URL).
			hintf("a later run adds them, once the offer has been made")
	case diag.PruneBeforeDeferredSaas:
		return messagef("cannot remove anything while saas %s is deferred, because removals come after every addition", english.Join(r.Saas)).
			hintf("leave --prune out, or use --except for the applications that are related to it")
	case diag.OffersHidden:
		return messagef("not checked: offers, which only an admin of the model can list")
	case diag.OfferNeedsAdmin:
		return messagef("offer %s: only an admin of the model can make offers", r.Offer)
	case diag.OfferNameTakenInModel:
		return messagef("offer %s already exists, for application %s", r.Offer, r.Application)
	case diag.UnknownOfferUser:
		return messagef("offer %s: the controller has no user %q", r.Offer, r.User)
	case diag.OfferEndpointInUse:
		return messagef("offer %s cannot drop endpoint %s: it has %s", r.Offer, r.Endpoint, OfferUse(r.Use)).hintf("remove those first")
	case diag.RemovingWhatIsConsumed:
		return messagef("cannot remove %s: it has %s", r.Object, OfferUse(r.Use)).hintf("remove those relations first; only juju bundler remove --force breaks them")
	case diag.ConsumersUnknown:
		return messagef("cannot tell whether other models use application %s: %s", r.Application, r.Cause).
			hintf("try again, or as an admin of the model; juju bundler remove --force does not check this")
	}
	return text{}
}

// OfferUse says how many relations other models have to an offer, and which models those are.
func OfferUse(use diag.OfferUse) string {
	if use.Unlisted {
		return english.Count(use.Relations, "relation") + " from other models, which juju show-unit lists"
	}
	var models []string
	for _, model := range use.Models {
		models = append(models, "model "+model)
	}
	return english.Count(use.Relations, "relation") + " from " + cmp.Or(english.Join(models), "other models")
}

func (t text) hintAtConsumingAgain(saas string) text {
	return t.hintf("once it is offered again, run juju remove-saas %s, and deploy again", saas)
}
