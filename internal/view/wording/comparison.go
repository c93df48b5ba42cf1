package wording

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func comparison(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnchangeableDifference:
		aspect := strings.TrimSpace(r.Aspect + " " + r.Name)
		return messagef("%s has %s %s, not %s, and that cannot be changed in place", r.Application, aspect, r.Live, r.Wanted)
	case diag.StorageNotCompared:
		return messagef("%s: storage is not compared, because the controller did not report its directives", r.Application)
	case diag.DevicesNotCompared:
		return messagef("%s: devices are not compared, because Juju does not report them", r.Application)
	case diag.OutOfService:
		t := messagef("%s", OutOfService(r.Object, r.Status, r.Message))
		if r.Status.IsSuspended() {
			return t.hintf("an admin of the offer can resume it with juju resume-relation")
		}
		return t
	case diag.NewerRevisionNotTaken:
		revision := strconv.Itoa(r.Live)
		if r.Resource != "" {
			revision += " of resource " + r.Resource
		}
		return messagef("%s stays on revision %s, though %s has %d", r.Application, revision, r.Channel, r.Newer).hintf("add --refresh to upgrade")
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
			hintf("Juju cannot move a unit; add --relocate to replace it with one in the right place")
	}
	return text{}
}

// OutOfService says how a saas or a relation fails to work, with Juju's message if there is one.
func OutOfService(o object.Object, is status.Status, message string) string {
	text := fmt.Sprintf("%s is %s", o, is)
	if is == status.Error {
		text = fmt.Sprintf("%s is in error", o)
	}
	if message == "" {
		return text
	}
	return text + ": " + message
}
