package plan

import (
	"reflect"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// checkRefresh finds why the controller would not move an application from the
// charm that it runs to the chosen one. Relations are checked as blockers.
func checkRefresh(s *model.Snapshot, app application) diag.List {
	from, to := app.choice.Running, app.metadata()
	if from == nil {
		return nil
	}
	problems := checkOfferedEndpoints(s, app)
	refuse := func(change diag.CharmChange) {
		problems.Error(app.spec.Charm.At, diag.RefreshRefused{Application: app.name, Change: change})
	}
	if from.Meta.Subordinate != to.Meta.Subordinate {
		refuse(diag.ChangesSubordinate)
	}
	// A controller that needs a manifest takes every charm that has one to be of the newer format.
	mayPass := s.Capabilities.NeedsManifest && (app.choice.Files == nil || len(to.Builds) > 0)
	if from.Format >= charm.FormatV2 && to.Format == charm.FormatV1 && !mayPass {
		refuse(diag.DropsManifest)
	}
	if !reflect.DeepEqual(from.Meta.Deployment, to.Meta.Deployment) {
		refuse(diag.ChangesDeployment)
	}
	if !s.Kubernetes {
		for name := range natural.All(from.Meta.Storage) {
			if reason := refusedStorageChange(s, app, name); reason != nil {
				problems.Error(app.spec.Charm.At, reason)
			}
		}
		return problems
	}
	if differ(from.Meta.Storage, to.Meta.Storage) {
		refuse(diag.ChangesStorage)
	}
	if differ(from.Meta.Devices, to.Meta.Devices) && !s.Capabilities.NoDeviceCheck {
		refuse(diag.ChangesDevices)
	}
	if isPodSpec(from) && len(to.Meta.Containers) > 0 && app.live.Scale+len(app.live.Units) > 0 {
		refuse(diag.BecomesSidecar)
	}
	return problems
}

// checkOfferedEndpoints refuses to take an endpoint from under an offer. If it has no
// consumer Juju allows that, and from then on cannot list any of the model's offers.
func checkOfferedEndpoints(s *model.Snapshot, app application) diag.List {
	var problems diag.List
	for name, offer := range natural.All(s.Offers) {
		if offer.Application != app.name {
			continue
		}
		endpoints := offer.Endpoints
		if stated := app.spec.Offers[name]; stated != nil && changesBeforeRefresh(app, stated) {
			endpoints = stated.Endpoints
		}
		for _, endpoint := range endpoints {
			_, declared := app.metadata().Meta.CombinedRelations()[endpoint]
			consumers, _ := s.ConsumersAt(object.Endpoint{Application: app.name, Name: endpoint})
			if !keepsRelation(app.choice.Running, app.metadata(), endpoint, false) && (!declared || consumers > 0) {
				problems.Error(app.spec.Charm.At, diag.RefreshBreaksOffer{Application: app.name, Offer: name, Endpoint: endpoint})
			}
		}
	}
	return problems
}

// differ does not tell an empty map from none, which depends on how a charm was read.
func differ[V any](x, y map[string]V) bool {
	return len(x)+len(y) > 0 && !reflect.DeepEqual(x, y)
}

func isPodSpec(metadata *charms.Metadata) bool {
	return metadata.Format == charm.FormatV1 && slices.Contains(metadata.Meta.Series, base.KubernetesSeries)
}

// refusedStorageChange says what the new charm does to one storage of the running
// charm, if Juju refuses that. Otherwise it returns nil.
func refusedStorageChange(s *model.Snapshot, app application, name string) diag.Reason {
	storage := diag.ApplicationStorage{Application: app.name, Name: name}
	old := app.choice.Running.Meta.Storage[name]
	now, kept := app.metadata().Meta.Storage[name]
	directive, directiveKnown := app.directive(name)
	switch {
	case !kept && old.CountMin > 0:
		return diag.RefreshAltersStorage{Storage: storage, Change: diag.DropsRequiredStorage}
	case !kept && usesStorage(s, app.name, name):
		return diag.RefreshAltersStorage{Storage: storage, Change: diag.DropsUsedStorage}
	case !kept:
		return nil
	case now.Type != old.Type:
		return diag.RefreshChangesStorageType{Storage: storage, From: string(old.Type), To: string(now.Type)}
	case now.Location != old.Location:
		return diag.RefreshMovesStorage{Storage: storage, From: old.Location, To: now.Location}
	case now.Shared != old.Shared:
		return diag.RefreshAltersStorage{Storage: storage, Change: diag.ChangesShared}
	case now.ReadOnly != old.ReadOnly:
		return diag.RefreshAltersStorage{Storage: storage, Change: diag.ChangesReadOnly}
	case now.CountMax >= 0 && (old.CountMax < 0 || now.CountMax < old.CountMax):
		return diag.RefreshAltersStorage{Storage: storage, Change: diag.AllowsFewerInstances}
	case old.Location != "" && old.CountMax == 1 && now.CountMax != 1:
		return diag.RefreshAltersStorage{Storage: storage, Change: diag.AllowsSeveralAtLocation}
	case directiveKnown && directive.Size > 0 && directive.Size < now.MinimumSize:
		return diag.RefreshNeedsLargerStorage{Storage: storage, NeedsMiB: now.MinimumSize, HasMiB: directive.Size}
	case directiveKnown && directive.Count > 0 && directive.Count < uint64(now.CountMin):
		return diag.RefreshNeedsMoreInstances{Storage: storage, Needs: now.CountMin, Has: directive.Count}
	}
	return nil
}

func usesStorage(s *model.Snapshot, application, name string) bool {
	return slices.ContainsFunc(s.Storage, func(instance model.Storage) bool {
		return model.ApplicationOf(instance.Unit) == application && strings.HasPrefix(instance.ID, name+"/")
	})
}
