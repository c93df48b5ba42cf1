package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// isOwnSecret reports whether an object is a live secret that the deployment made.
func isOwnSecret(in Input, o object.Object) bool {
	live := in.Model.Secrets.Named(o.Name)
	if o.Kind != object.KindSecret || live == nil || live.Description != record.SecretMark(in.Options.Name) {
		return false
	}
	// Bundles with no name share one mark, and one that gives no content made nothing.
	stated := in.Bundle.Secrets[o.Name]
	return in.Options.Name != "" || (stated != nil && stated.StatesContent())
}

// mayRemoveSecret reports whether a secret is within the run's scope. If that leaves
// any application out, the secret must be one that only the others refer to.
func mayRemoveSecret(in Input, name string) bool {
	refersToIt := func(text bundle.Text) bool {
		ref, _ := findSecret(in, text)
		return ref.Name == name
	}
	var users []string
	for _, app := range natural.All(in.Bundle.Applications) {
		for _, text := range natural.All(app.Options) {
			if refersToIt(text) {
				users = append(users, app.Name)
			}
		}
	}
	allInScope := len(users) > 0 && len(filter.Keep(users, in.Options.Scope.Includes)) == len(users)
	return allInScope || !in.Options.Scope.Partial()
}

// withoutNeededSecrets leaves out of a removal the secrets that someone else made, and
// those that an application will still use. It returns the latter too, since they stay on record.
func withoutNeededSecrets(in Input, want wanted, objects []object.Object) (going, inUse []object.Object, problems diag.List) {
	applications := object.IDs(object.KindApplication, objects)
	for _, o := range objects {
		if o.Kind != object.KindSecret {
			going = append(going, o)
			continue
		}
		users := filter.Without(usersOf(in, want, in.Model.Secrets.Named(o.Name)), applications)
		switch {
		case !isOwnSecret(in, o):
			problems.Note(diag.Pos{}, diag.ForeignSecretLeft{Secret: o.Name})
		case len(users) > 0:
			inUse = append(inUse, o)
			problems.Warn(diag.Pos{}, diag.UsedSecretLeft{Secret: o.Name, Applications: users})
		default:
			going = append(going, o)
		}
	}
	return going, inUse, problems
}

// usersOf names the applications that will use a secret after this run. A grant
// counts only for one whose options the run has not read.
func usersOf(in Input, want wanted, secret *model.Secret) []string {
	users := filter.Keep(secret.Granted, func(name string) bool {
		live := in.Model.Applications[name]
		return live != nil && !live.Dying
	})
	for _, app := range want.applications {
		users = filter.Without(users, []string{app.name})
		if app.usesSecret(refTo(secret)) {
			users = append(users, app.name)
		}
	}
	return natural.Sorted(users)
}

// usesSecret reports whether an option of any type will refer to a live secret after
// this run: one that the bundle states, or one that it leaves alone and the charm keeps.
func (a application) usesSecret(ref SecretRef) bool {
	if slices.ContainsFunc(a.options, func(s Setting) bool { return s.Secret == ref || ref.isAt(s.New.Reveal()) }) {
		return true
	}
	for name, option := range a.liveSettings().Options {
		_, declared := a.declaredOptions()[name]
		stated := slices.Contains(a.defaults, name) || slices.ContainsFunc(a.options, func(s Setting) bool { return s.Name == name })
		if !stated && (declared || a.metadata() == nil) && ref.isAt(option.Value) {
			return true
		}
	}
	return false
}

// departingReaders lists the applications that may read the secrets that go, and
// are themselves going or dying.
func departingReaders(s *model.Snapshot, going record.Deployment) []object.Object {
	var readers []string
	for _, name := range going.Secrets {
		readers = append(readers, s.Secrets.Named(name).Granted...)
	}
	return object.Named(object.KindApplication, filter.Keep(natural.Sorted(readers), func(name string) bool {
		live := s.Applications[name]
		return live != nil && (live.Dying || slices.Contains(going.Applications, name))
	}))
}
