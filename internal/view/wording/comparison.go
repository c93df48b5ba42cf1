package wording

import (
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func comparison(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnchangeableDifference:
		aspect := strings.TrimSpace(r.Aspect + " " + r.Name)
		return messagef("%s has %s %s, not %s, and that cannot be changed in place", r.Application, aspect, r.Live, r.Wanted)
	case diag.StorageNotCompared:
		return messagef("%s: storage is not compared, as this controller does not tell an application's directives", r.Application)
	case diag.NewerRevisionNotTaken:
		revision := strconv.Itoa(r.Live)
		if r.Resource != "" {
			revision += " of resource " + r.Resource
		}
		return messagef("%s stays on revision %s, though %s has %d", r.Application, revision, r.Channel, r.Newer).hintf("--refresh takes it")
	case diag.UnverifiedLocalCharm:
		return messagef("%s: Bundler cannot tell whether %s was made from these files", r.Application, r.URL).
			hintf("--refresh uploads them once, and from then on changes are noticed")
	case diag.ExposedWithoutHostname:
		return messagef("%s cannot be exposed on Kubernetes without the option %s", r.Application, r.Option)
	case diag.UnitLeftMisplaced:
		means := "another place"
		if r.Wanted.ID != "" {
			means = "machine " + r.Wanted.String()
		}
		return messagef(`%s is on machine %s, but "to: %s" means %s`, r.Unit, r.Live, r.To, means).
			hintf("units never move; add --relocate to replace it with one in the right place")
	}
	return text{}
}
