package wording

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func capabilities(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnsupportedKVM:
		return messagef("%s: this controller cannot make kvm containers", requester(r.For)).
			hintf("use lxd, with the constraint virt-type=virtual-machine")
	case diag.UnsupportedDirective:
		t := messagef("%s: this controller cannot ask the cloud for %s", requester(r.For), r.Directive)
		if zone, isZone := strings.CutPrefix(r.Directive, "zone="); isZone {
			return t.hintf("use a bundle machine with constraints: zones=%s", zone)
		}
		return t.hintf("give that host a tag of its own, and use a bundle machine with constraints: tags=TAG")
	case diag.UnsupportedOS:
		return messagef("%s: this controller runs only Ubuntu, not %s", requester(r.For), r.Base).
			hintf("use an Ubuntu base, or keep it in a model on Juju 3")
	case diag.UnsupportedImageID:
		return messagef("%s: this controller would ignore the constraint image-id", requester(r.For)).hintf("it needs Juju 3.2 or later")
	case diag.ManifestRequired:
		return messagef("%s: charm %s has no manifest.yaml that lists a base, and this controller needs one", r.Application, r.Charm).
			hintf("pack it with charmcraft, or write that file")
	case diag.ManifestListsOtherOS:
		return messagef("%s: charm %s is also built for %s, and this controller takes only charms that are for Ubuntu alone", r.Application, r.Charm, r.Base).
			hintf("choose another revision, or remove that base from its manifest.yaml")
	case diag.UnsupportedPodSpec:
		return messagef("%s: charm %s is a pod-spec charm, and this controller runs only sidecar ones", r.Application, r.Charm).
			hintf("choose a newer channel, or keep the application in a model on Juju 3")
	case diag.UnsupportedMAASStorage:
		return aboutStorage(r.Storage, "comes from %s, and this controller cannot ask MAAS for disks", r.Pool).
			hintf("remove the directive, and name the disks in an option")
	case diag.NotAMAASDisk:
		return aboutStorage(r.Storage, "names no pool, and so comes from %s; this controller cannot ask MAAS for disks", r.Pool).
			hintf("name that pool if it is suitable, or else remove the directive and name the disks in an option")
	case diag.ProhibitedLocation:
		return aboutStorage(r.Storage, "has the location %s, and this controller allows none that begins with %s", r.Location, r.Prefix).
			hintf("choose another revision, or change the location in the charm's metadata")
	case diag.SecretFloatLost:
		return messagef("%s: an interrupted refresh has reset option %s, whose value is secret and so was not recorded", r.Application, r.Option).
			hintf("set it in the bundle, or set it again with juju config")
	case diag.MixedResources:
		return messagef("%s: this controller may take the file for resource %s to be an image, and fail its upload", r.Application, r.Resource).
			hintf("if it does, use a revision of that resource from Charmhub")
	case diag.LXDProfileIgnored:
		return messagef("%s: this controller ignores the LXD profile of charm %s", r.Application, r.Charm)
	case diag.UnsupportedRefresh:
		return messagef("%s: this controller cannot refresh to a charm %s: %s", r.Application, refreshLimits[r.Limit], r.Name).
			hintf("stay on the charm that it runs, or deploy the new one under another name")
	case diag.UnsupportedMixedBases:
		return messagef("cannot relate %s (%s) and %s (%s): this controller needs a subordinate to have its principal's base",
			r.Ends[0], r.Bases[0], r.Ends[1], r.Bases[1]).
			hintf("deploy the subordinate's charm once for each base")
	case diag.UnsupportedKubernetesSetting:
		return messagef("%s: this controller has no setting %s", r.Application, r.Option).
			hintf("remove it, and relate the application to an ingress charm")
	case diag.UnsupportedOfferChange:
		return messagef("offer %s: this controller cannot change the endpoints of an offer", r.Offer).
			hintf("offer them under another name, or first run: juju remove-offer %s.%s", r.Model, r.Offer)
	}
	return text{}
}

// refreshLimits completes "a charm".
var refreshLimits = map[diag.RefreshLimit]string{
	diag.NoNewResource:    "with a new resource",
	diag.NoChangedPeer:    "that drops or changes a peer endpoint",
	diag.NoDroppedStorage: "that drops storage",
	diag.NoLargerStorage:  "that needs more storage",
}

func requester(r diag.Requester) string {
	switch {
	case r.BundleMachine != "":
		return "bundle machine " + r.BundleMachine
	case r.Application != "":
		return r.Application
	}
	return "a new machine"
}
