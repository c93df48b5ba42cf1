package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func flags(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.CharmhubFlagsIgnored:
		return messagef("--channel and --revision choose a bundle from Charmhub, and have no effect on %s", r.File)
	case diag.UnknownAcceptedApplication:
		return messagef("the bundle has no application %q", r.Application.Name).suggest(r.Application.Alternatives)
	case diag.UnknownAddressApplication:
		return messagef("the model has no application %q", r.Application.Name).suggest(r.Application.Alternatives)
	case diag.IncludesNotCompared:
		return messagef("not compared: %s whose include is missing", english.Count(r.Count, "value"))
	}
	return text{}
}
