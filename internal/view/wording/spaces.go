package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func spaces(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnknownSpace:
		return messagef("the model has no space %q", r.Space.Name).suggest(r.Space.Alternatives)
	case diag.BoundToExcludedSpace:
		return messagef("%s is bound to space %s, which its constraints exclude", r.Application, r.Space)
	case diag.RebindingLacksAddresses:
		var machines []string
		for _, m := range r.Machines {
			machines = append(machines, "machine "+m.String())
		}
		return messagef("%s cannot be bound to space %s: there is no address in it on %s", r.Application, r.Space, english.Join(machines)).
			hintf("give each machine an interface in that space first")
	}
	return text{}
}
