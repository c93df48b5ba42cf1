package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// GrantSecret lets an application read a secret.
type GrantSecret struct {
	Secret      SecretRef
	Application string
}

// Kind implements Action.
func (GrantSecret) Kind() Kind { return KindGrantSecret }

// RevokeSecret undoes a GrantSecret.
type RevokeSecret GrantSecret

// Kind implements Action.
func (RevokeSecret) Kind() Kind { return KindRevokeSecret }

// planGrants lets an application read each secret that its options refer to.
func planGrants(in Input, app application) []GrantSecret {
	if app.settingsUnknown() {
		return nil
	}
	var grants []GrantSecret
	for _, ref := range app.secrets() {
		live := in.Model.Secrets.At(ref.URI)
		if app.live == nil || live == nil || !mayRead(live, app.name) {
			grants = append(grants, GrantSecret{Secret: ref, Application: app.name})
		}
	}
	return grants
}

func mayRead(s *model.Secret, application string) bool {
	return s.Owner == application || slices.Contains(s.Granted, application)
}

// holdPods moves a new application's scale out of its Deploy if it needs a grant.
// Only an application that exists can be given one, and its pods would not wait.
func holdPods(w applicationWork) applicationWork {
	deploy, isNew := w.install.(Deploy)
	if isNew && deploy.Scale > 0 && len(w.grants) > 0 {
		w.scale = &Scale{Application: w.name, New: deploy.Scale}
		deploy.Scale = 0
		w.install = deploy
	}
	return w
}

// grantedSecret returns the secret of a grant on record, or nil if the model no longer has that grant.
func grantedSecret(s *model.Snapshot, g record.Grant) *model.Secret {
	secret := s.Secrets.Find(g.Secret)
	if secret == nil || !slices.Contains(secret.Granted, g.Application) {
		return nil
	}
	return secret
}

// findUnusedGrants returns the deployment's own grants that no option will use after this run.
func findUnusedGrants(in Input, want wanted) []RevokeSecret {
	var unused []RevokeSecret
	for _, g := range in.recorded().Grants {
		secret, i := grantedSecret(in.Model, g), slices.IndexFunc(want.applications, func(app application) bool { return app.name == g.Application })
		if secret == nil || i < 0 {
			continue
		}
		if app := want.applications[i]; app.live != nil && !app.settingsUnknown() && !app.usesSecret(refTo(secret)) {
			unused = append(unused, RevokeSecret{Secret: refTo(secret), Application: app.name})
		}
	}
	return unused
}

func reportUnusedGrants(unused []RevokeSecret) findings {
	var found findings
	for _, g := range unused {
		found.leave(Difference{Kind: Dropped, Subject: object.Secret(g.Secret.String()), Aspect: AspectAccess, Name: g.Application})
		found.problems.Warn(diag.Pos{}, diag.UnusedGrantNotPruned{Secret: g.Secret.String(), Application: g.Application})
	}
	return found
}

// nextGrants lists those that the deployment has made, or is about to, less the ones that go.
func nextGrants(in Input, want wanted, going []RevokeSecret) []record.Grant {
	grants := filter.Keep(in.recorded().Grants, func(g record.Grant) bool {
		secret := grantedSecret(in.Model, g)
		return secret != nil && !slices.Contains(going, RevokeSecret{Secret: refTo(secret), Application: g.Application})
	})
	for _, app := range want.applications {
		for _, g := range planGrants(in, app) {
			grants = append(grants, record.Grant{Secret: g.Secret.String(), Application: g.Application})
		}
	}
	return grants
}
