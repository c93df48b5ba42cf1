package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func bundleCharm(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.ApplicationWithoutCharm:
		return messagef("application %q has no charm", r.Application).
			hintf(`add a "charm" key, or check the name if this is an overlay`)
	case diag.RevisionWithoutChannel:
		return messagef("application %q has a revision but no channel", r.Application).
			hintf("add the channel that later refreshes should follow")
	case diag.UnusableCharmPath:
		return messagef("cannot use local charm %q: %s", r.Charm, r.Cause)
	case diag.MalformedCharmURL:
		return messagef("charm %q is neither a Charmhub name nor a path", r.Charm).
			hintf(`a name has lower-case letters, digits and hyphens, and a path starts with "./" or "/"`)
	case diag.CharmURLHasOwner:
		return messagef("charm %q names an owner in the old Charm Store, and %q on Charmhub may be another publisher's", r.Charm, r.Name).
			hintf("check the publisher with juju info, then write its Charmhub name: often %q or %q", r.Owner+"-"+r.Name, r.Name)
	case diag.CharmURLHasStoreRevision:
		return messagef("charm %q pins a revision of the old Charm Store, whose numbers may differ on Charmhub", r.Charm).
			hintf(`write "charm: %s" with a channel, and a revision that you have checked`, r.Name)
	case diag.CharmURLHasRevision:
		return messagef("charm %q has a revision in its name", r.Charm).
			hintf(`write "charm: %s" and "revision: %s", with a channel`, r.Name, r.Revision)
	case diag.CharmStoreReadAsCharmhub:
		return messagef(`each "cs:" charm is read as the Charmhub charm of that name`)
	case diag.CharmURLContradictsBase:
		return messagef("the charm's URL says %q, but the base is %s", r.Series, r.Base).hintf("remove the series from the URL")
	case diag.SeriesContradictsBase:
		return messagef("series %q is %s, but the base is %s", r.Series, r.SeriesBase, r.Base).hintf("remove the series")
	case diag.UnknownSeries:
		return messagef("unknown series %q", r.Series).hintf("set a base such as ubuntu@24.04, or replace every series with --base")
	case diag.SeriesReadAsBase:
		return messagef("each series is read as its base, such as %s for %q", r.Base, r.Series)
	case diag.ImageWithoutBase:
		return messagef("the image-id constraint needs a base").hintf("set the base of that image")
	}
	return text{}
}
