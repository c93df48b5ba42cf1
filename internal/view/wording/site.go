package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func siteFile(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.EmptySiteFile:
		return messagef("the site file is empty").hintf("write {} if it is meant to set nothing")
	case diag.SiteNotMapping:
		return messagef(`a site file is a mapping with keys such as "model" and "bundle", not %s`, yamlShapes[r.Got])
	case diag.SiteIsBundle:
		return messagef("this is a bundle or an overlay, not a site file").hintf("give it as the argument, or with --overlay")
	case diag.SecondSiteDocument:
		return messagef("a site file has one document, and a second one starts here")
	case diag.SiteFlagRefused:
		return messagef("%s is not allowed in a site file", r.Flag).hintf("give --%s on the command line", r.Flag)
	case diag.UnknownSiteKey:
		return messagef("unknown key %.80q", r.Key).hintf(`a key is "bundle", or a long flag without its dashes`).didYouMean(r.Nearest)
	case diag.EmptySiteBundle:
		return messagef("bundle has no value")
	case diag.SiteValueNotScalar:
		return messagef("%s needs a single value here, not %s", r.Key, yamlShapes[r.Got])
	case diag.SiteValueNotBoolean:
		return messagef("%s must be true or false", r.Key)
	case diag.SiteVarUnwritable:
		return messagef("cannot pass the value to --var: %s", r.Cause)
	case diag.SiteFilesDisagree:
		return messagef("%s holds for the whole run, and has another value at %s", r.Flag, r.OtherAt).hintf("give --%s on the command line", r.Flag)
	case diag.InvalidSiteSetting:
		return messagef("%s: %s", r.Flag, r.Cause)
	}
	return text{}
}
