package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// SecretRef identifies a secret. One that is yet to be made has no URI, and one
// that the bundle gives by its URI may have no Name.
type SecretRef struct{ Name, URI string }

// String returns the name, or else the URI.
func (r SecretRef) String() string { return cmp.Or(r.Name, r.URI) }

func refTo(s *model.Secret) SecretRef { return SecretRef{Name: s.Name, URI: s.URI()} }

// CreateSecret adds a secret. Later changes refer to it by its name.
type CreateSecret struct {
	Name, Description string
	Content           model.SecretContent
}

// Kind implements Action.
func (CreateSecret) Kind() Kind { return KindCreateSecret }

// UpdateSecret replaces the whole of a secret's content.
type UpdateSecret struct {
	Secret  SecretRef
	Content model.SecretContent
	// Readers names the applications whose units may be told of the change.
	Readers []string
}

// Kind implements Action.
func (UpdateSecret) Kind() Kind { return KindUpdateSecret }

// sentValues returns a secret's values, both as they are and as they are sent.
func sentValues(content model.SecretContent) []sensitive.Value {
	var sent []sensitive.Value
	for key, encoded := range natural.All(content.Encoded()) {
		sent = append(sent, content[key], sensitive.Secret(encoded))
	}
	return sent
}

// secretsInScope names the bundle's secrets that the run deals with. If it leaves
// any application out, they are those that the others use.
func secretsInScope(in Input, want wanted) []string {
	return filter.Keep(natural.Keys(in.Bundle.Secrets), func(name string) bool {
		return !in.Options.Scope.Partial() || slices.ContainsFunc(want.applications, func(app application) bool { return app.statesSecret(name) })
	})
}

// compareSecrets returns the actions that give each secret the content that the bundle states.
func compareSecrets(in Input, want wanted) ([]Action, findings) {
	var actions []Action
	var found findings
	if in.Model.Saved {
		found.problems = noteUncheckedSecrets(in, want)
		return nil, found
	}
	for _, name := range secretsInScope(in, want) {
		stated, live := in.Bundle.Secrets[name], in.Model.Secrets.Named(name)
		content := contentOf(stated)
		switch {
		case in.Model.Capabilities.NoSecrets:
			found.problems.Error(stated.At, diag.NoUserSecrets{Secret: name})
		case live == nil && stated.StatesContent():
			actions = append(actions, CreateSecret{Name: name, Description: record.SecretMark(in.Options.Name), Content: content})
		case live == nil:
			nearest, _ := diag.Nearest(name, in.Model.Secrets.Names())
			found.problems.Error(stated.At, diag.SecretNotInModel{Secret: name, Nearest: nearest})
		case len(content) == 0 || content.Checksum() == live.Checksum:
			continue
		case otherMaker(in, live) != "":
			found.problems.Error(stated.At, diag.SecretOfOtherDeployment{Secret: name, Owner: otherMaker(in, live)})
		default:
			actions = append(actions, UpdateSecret{Secret: refTo(live), Content: content, Readers: live.Granted})
			if live.Checksum.Reveal() == "" {
				found.problems.Note(stated.At, diag.SecretWithoutChecksum{Secret: name}).Unchecked = diag.Secrets
			}
		}
	}
	return actions, found
}

// otherMaker names the deployment that made a secret and still lists it, unless that is this one.
func otherMaker(in Input, secret *model.Secret) string {
	for name, d := range in.Model.Record.Deployments {
		if name != in.Options.Name && secret.Description == record.SecretMark(name) && slices.Contains(d.Secrets, secret.Name) {
			return name
		}
	}
	return ""
}

func contentOf(secret *bundle.Secret) model.SecretContent {
	content := model.SecretContent{}
	for key, text := range secret.Content {
		content[key] = text.Content
	}
	return content
}

func noteUncheckedSecrets(in Input, want wanted) diag.List {
	names := secretsInScope(in, want)
	for _, app := range want.applications {
		for _, ref := range app.secrets() {
			names = append(names, ref.String())
		}
	}
	var problems diag.List
	if len(names) > 0 {
		problems.Note(diag.Pos{}, diag.SecretsNotInSavedStatus{Secrets: natural.Sorted(names)}).Unchecked = diag.Secrets
	}
	return problems
}
