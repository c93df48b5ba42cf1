package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func severalModels(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.SaasPostponed:
		return messagef("saas %s and its relations are added last, once model %s has made the offer", r.Saas, r.Model)
	case diag.SaasRemovedFirst:
		return messagef("saas %s is removed first, so that its offer can be removed", r.Saas)
	case diag.OrderBeforePostponedSaas:
		return messagef("the stages of this upgrade would run before saas %s is added, because model %s comes later", r.Saas, r.Model).
			hintf("name that model's site file first, or deploy it by itself")
	case diag.OfferRemovedByRun:
		return messagef("saas %s: this run would remove its offer from model %s", r.Saas, r.Model).hintf("keep the offer, or drop the saas")
	case diag.SettingOfOtherBundle:
		return messagef("%s has another value at %s, for the same model", r.Setting, r.OtherAt).hintf("state it in only one bundle")
	case diag.StatedByOtherBundle:
		return messagef("cannot change or remove %s, which another site file states for the same model", list(r.Objects)).
			hintf("run the two files one at a time")
	case diag.MachineTakenByOtherBundle:
		return messagef("bundle machine %s would take machine %s, which an earlier site file fills", r.BundleMachine, r.Machine).
			hintf("map it by name, or run the two files one at a time")
	}
	return text{}
}
