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
		return messagef("saas %s: cannot use offer %s: %s", r.Saas, r.URL, r.Cause)
	case diag.OffersHidden:
		return messagef("not checked: offers, which only an admin of the model can list")
	case diag.OfferNeedsAdmin:
		return messagef("offer %s: only an admin of the model can make offers", r.Offer)
	case diag.OfferNameTakenInModel:
		return messagef("offer %s is already made by %s", r.Offer, r.Application)
	case diag.UnknownOfferUser:
		return messagef("offer %s: the controller has no user %q", r.Offer, r.User)
	case diag.OfferEndpointInUse:
		return messagef("offer %s cannot drop endpoint %s: it has %s", r.Offer, r.Endpoint, describeOfferUse(r.Use)).hintf("remove those first")
	case diag.RemovedOfferInUse:
		return messagef("cannot remove offer %s: it has %s", r.Offer, describeOfferUse(r.Use)).hintf("remove those first; remove --force breaks them")
	}
	return text{}
}

func describeOfferUse(use diag.OfferUse) string {
	var models []string
	for _, model := range use.Models {
		models = append(models, "model "+model)
	}
	return english.Count(use.Relations, "relation") + " from " + cmp.Or(english.Join(models), "other models")
}

func (t text) hintAtConsumingAgain(saas string) text {
	return t.hintf("once it is offered again, run juju remove-saas %s, and deploy again", saas)
}
