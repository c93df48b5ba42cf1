package wording

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func refresh(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.RefreshRefused:
		t := messagef("%s: Juju cannot refresh %s", r.Application, charmChanges[r.Change])
		if r.Change == diag.BecomesSidecar {
			return t.hintf("first run: juju scale-application %s 0", r.Application)
		}
		return t
	case diag.RefreshBreaksOffer:
		return messagef("%s: the new charm does not keep endpoint %s, which offer %s has", r.Application, r.Endpoint, r.Offer).
			hintf("have the bundle offer only endpoints that both charms have, or first run juju remove-offer %s", r.Offer)
	case diag.RefreshAltersStorage:
		return cannotRefreshTo(r.Storage.Application, "%s", storageChange(r.Change, r.Storage.Name))
	case diag.RefreshChangesStorageType:
		return cannotRefreshTo(r.Storage.Application, "changes storage %s from %s to %s", r.Storage.Name, r.From, r.To)
	case diag.RefreshMovesStorage:
		return cannotRefreshTo(r.Storage.Application, "moves storage %s from %q to %q", r.Storage.Name, r.From, r.To)
	case diag.RefreshNeedsLargerStorage:
		return cannotRefreshTo(r.Storage.Application, "needs %dM of storage %s, where the application has %dM", r.NeedsMiB, r.Storage.Name, r.HasMiB)
	case diag.RefreshNeedsMoreInstances:
		return cannotRefreshTo(r.Storage.Application, "needs %s of storage %s, where the application has %d",
			english.Count(r.Needs, "instance"), r.Storage.Name, r.Has)
	}
	return text{}
}

// charmChanges completes "Juju cannot refresh".
var charmChanges = map[diag.CharmChange]string{
	diag.ChangesSubordinate: "between a subordinate charm and a principal one",
	diag.DropsManifest:      "from a charm with a manifest to one that lists series",
	diag.ChangesStorage:     "to a charm with other storage on Kubernetes",
	diag.ChangesDevices:     "to a charm with other devices on Kubernetes",
	diag.ChangesDeployment:  "to a charm with another kind of deployment",
	diag.BecomesSidecar:     "from a pod-spec charm to a sidecar one while it has units",
}

// storageChange completes "a charm that".
func storageChange(change diag.StorageChange, name string) string {
	switch change {
	case diag.DropsRequiredStorage:
		return "drops the required storage " + name
	case diag.DropsUsedStorage:
		return "drops storage " + name + ", which its units still have"
	case diag.ChangesShared:
		return "changes whether storage " + name + " is shared"
	case diag.ChangesReadOnly:
		return "changes whether storage " + name + " is read-only"
	case diag.AllowsFewerInstances:
		return "allows fewer instances of storage " + name
	case diag.AllowsSeveralAtLocation:
		return "allows several instances of storage " + name + ", which has a location"
	}
	return "changes storage " + name
}

// cannotRefreshTo takes a format that completes "a charm that".
func cannotRefreshTo(application, format string, args ...any) text {
	return messagef("%s: Juju cannot refresh to a charm that %s", application, fmt.Sprintf(format, args...))
}
