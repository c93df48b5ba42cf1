package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func bundleApplication(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.TooManyBundleUnits:
		return messagef("application %q makes the bundle exceed the limit of %d units", r.Application, r.Max)
	case diag.ScaleContradictsNumUnits:
		return messagef("scale is %d, but num_units is %d", r.Scale, r.NumUnits).hintf("remove one of them")
	case diag.TrustOptionContradictsKey:
		return messagef(`the option "trust" contradicts the key "trust" at %s`, r.KeyAt).hintf("remove one of them")
	case diag.ExposeWithExposedEndpoints:
		return messagef(`application %q has both "expose: true" and exposed-endpoints`, r.Application).
			hintf(`remove "expose", which opens every endpoint to everyone`)
	case diag.EmptyExposure:
		return messagef("exposed endpoint %q names no spaces and no CIDRs", r.Endpoint).
			hintf(`to open it to everyone, write "expose-to-cidrs: [0.0.0.0/0, '::/0']"`)
	case diag.MalformedSetFlag:
		return messagef("the form is APP.OPTION=VALUE or *.OPTION=VALUE")
	case diag.MalformedDirectiveFlag:
		return messagef("for a bundle, the form is APP:NAME=DIRECTIVE")
	case diag.TrustSetEverywhere:
		return messagef("trust is given to one application at a time").hintf("name the application")
	case diag.UnknownFlagApplication:
		return messagef("the bundle has no application %q", r.Application).suggest(r.Alternatives)
	}
	return text{}
}
