package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// This file lists bindings, uploads and access that a first deploy of the bundle would not give.

func unstated(subject object.Object, aspect Aspect, name, live string) Difference {
	return Difference{Kind: Unstated, Subject: subject, Aspect: aspect, Name: name, Old: sensitive.Plain(live)}
}

// unstatedBindings returns the endpoints that stay off their application's default
// space, and that default if it is not the model's.
func unstatedBindings(s *model.Snapshot, app application) []Difference {
	var differences []Difference
	live := app.live.Bindings
	for endpoint, space := range natural.All(live) {
		usual := []string{live[""], app.spec.Bindings[""].Value}
		if endpoint == "" {
			usual = []string{cmp.Or(s.DefaultSpace, names.DefaultSpace)}
		}
		if !app.spec.Bindings[endpoint].Stated && !slices.Contains(usual, space) && app.keepsEndpoint(endpoint) {
			differences = append(differences, unstated(app.object(), AspectBinding, endpoint, space))
		}
	}
	return differences
}

func unstatedUploads(app application) []Difference {
	var differences []Difference
	for name, live := range natural.All(app.live.Settings.Resources) {
		if _, stated := app.spec.Resources[name]; !stated && live.Fingerprint != "" {
			differences = append(differences, unstated(app.object(), AspectResource, name, "uploaded"))
		}
	}
	return differences
}

// unstatedAccess passes over admins, since Juju makes one of whoever made the offer.
func unstatedAccess(live *model.Offer, offer *bundle.Offer) []Difference {
	stated := map[string]bool{}
	for user := range offer.ACL {
		stated[names.UserID(user)] = true
	}
	var differences []Difference
	for user, access := range natural.All(live.Access) {
		if !stated[user] && access != "admin" && (user != permission.Everyone || access != "read") {
			differences = append(differences, unstated(object.Offer(offer.Name), AspectAccess, user, access))
		}
	}
	return differences
}
