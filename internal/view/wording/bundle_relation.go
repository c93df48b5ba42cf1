package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func bundleRelation(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.RelationNotPair:
		return messagef("a relation must be a list of two endpoints").hintf(`write it as "- [web:db, mysql:db]"`)
	case diag.RelationToItself:
		return messagef("the relation joins %q to itself", r.Application).hintf("Juju makes peer relations on its own")
	case diag.RelationBetweenSaas:
		return messagef("the relation joins two saas, %q and %q", r.First, r.Second).hintf("one end must be an application")
	case diag.RelationEndNotInBundle:
		return messagef("the relation names %q, which is not an application or a saas of the bundle", r.Name).
			suggest(r.Alternatives)
	case diag.OfferWithoutEndpoints:
		return messagef("offer %q has no endpoints", r.Offer).hintf("list them, even in an overlay: an overlay replaces the whole offer")
	case diag.OfferNameRepeated:
		return messagef("applications %q and %q both have an offer named %q", r.First, r.Second, r.Offer).
			hintf("rename one of the offers")
	case diag.InvalidACLUser:
		return messagef("user name %q is not valid", r.User)
	case diag.InvalidACLAccess:
		return messagef("access level %q is not valid for an offer", r.Access).hintf("choose from read, consume, admin")
	case diag.SaasNamedLikeApplication:
		return messagef("saas %q has the name of the application at %s", r.Saas, r.ApplicationAt).hintf("rename one of them")
	case diag.SaasWithoutURL:
		return messagef("saas %q has no url", r.Saas).hintf(`add one such as "admin/model.offer"`)
	case diag.ConsumerSaasSkipped:
		return messagef("saas %q is skipped, with its relations: juju export-bundle wrote it for another model that consumes an offer", r.Saas)
	}
	return text{}
}
