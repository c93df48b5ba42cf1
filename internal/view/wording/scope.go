package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func scope(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.MalformedApplicationGlob:
		return messagef("cannot read the glob %q", r.Pattern).hintf("a glob may use *, ? and [a-z]")
	case diag.NoApplicationMatches:
		return messagef("the bundle has no application %q", r.Pattern.Name).suggest(r.Pattern.Alternatives)
	case diag.InSeveralStages:
		return messagef("%s is in more than one stage", r.Application)
	}
	return text{}
}
