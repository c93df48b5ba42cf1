package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/secrets"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// secretType is the type of an option that holds a secret's URI.
const secretType = "secret"

// isSecretOption reports whether an option refers to a secret. If the charm could not
// be read, one that names a known secret is taken to.
func isSecretOption(in Input, app application, name string, text bundle.Text) bool {
	if app.metadata() != nil {
		return app.declaredOptions()[name].Type == secretType
	}
	_, known := findSecret(in, text)
	return known
}

// findSecret looks for an option's secret by name, and then by URI.
func findSecret(in Input, text bundle.Text) (ref SecretRef, known bool) {
	name, isReference := text.SecretName()
	if !isReference {
		return SecretRef{}, false
	}
	if live := in.Model.Secrets.Named(name); live != nil {
		return refTo(live), true
	}
	if in.Bundle.Secrets[name] != nil {
		return SecretRef{Name: name}, true
	}
	if live := in.Model.Secrets.At(bundle.SecretReference(name)); live != nil {
		return refTo(live), true
	}
	return SecretRef{}, false
}

// readSecretOption returns the setting for an option that refers to a secret. Its
// value is the reference as written, so it is the same before and after the secret
// is made. The setting is of no use if there is an error.
func readSecretOption(in Input, app application, name string, text bundle.Text) (Setting, diag.List) {
	written := strings.TrimSpace(text.Content.Reveal())
	setting := Setting{Name: name, New: sensitive.Plain(written), Type: secretType}
	secretName, isReference := text.SecretName()
	uri, isURI := model.ParseSecretURI(written)
	ref, known := findSecret(in, text)
	var problems diag.List
	switch {
	case written == "":
		// An empty value takes the secret away from the charm.
	case !isReference:
		problems.Error(text.At, diag.OptionNotSecretReference{Application: app.name, Option: name, Meant: meantReference(in, written)})
	case isURI && !uri.IsLocal(in.Model.UUID):
		problems.Note(text.At, diag.OptionSecretInOtherModel{Application: app.name, Option: name})
	case known:
		setting.Secret = ref
		problems = checkGrantable(in, app, text.At, ref)
	case in.Model.Saved && isURI:
		setting.Secret = SecretRef{URI: written}
	case in.Model.Saved:
		setting.Secret = SecretRef{Name: secretName}
	case isURI:
		problems.Error(text.At, diag.OptionSecretURIUnknown{Application: app.name, Option: name, URI: written})
	default:
		nearest, _ := diag.Nearest(secretName, slices.Concat(natural.Keys(in.Bundle.Secrets), in.Model.Secrets.Names()))
		shown := fmt.Sprintf("%.80s", secretName)
		problems.Error(text.At, diag.OptionSecretNameUnknown{Application: app.name, Option: name, Secret: shown, Nearest: nearest})
	}
	return setting, problems
}

// meantReference mends a value that lacks "secret:". It returns nothing unless the value
// identifies a secret, since any other may be the password itself.
func meantReference(in Input, written string) string {
	if _, err := secrets.ParseURI(written); err == nil || in.Bundle.Secrets[written] != nil {
		return bundle.SecretReference(written)
	}
	return ""
}

// checkGrantable refuses a charm's secret that the application cannot read yet.
func checkGrantable(in Input, app application, at diag.Pos, ref SecretRef) diag.List {
	var problems diag.List
	if live := in.Model.Secrets.At(ref.URI); live != nil && live.Owner != "" && !mayRead(live, app.name) {
		problems.Error(at, diag.CharmSecretNotGrantable{Secret: ref.String(), Application: app.name, Owner: live.Owner})
	}
	return problems
}

// warnOfIgnoredReference is for an option of any other type, whose text stays text.
func warnOfIgnoredReference(in Input, app application, name string, text bundle.Text) diag.List {
	var problems diag.List
	if secretName, found := text.SecretName(); found && in.Bundle.Secrets[secretName] != nil {
		problems.Warn(text.At, diag.OptionSecretIgnored{Application: app.name, Option: name, Secret: secretName})
	}
	return problems
}

// secrets returns the distinct secrets that the application's options refer to.
func (a application) secrets() []SecretRef {
	var refs []SecretRef
	for _, s := range a.options {
		if s.Secret != (SecretRef{}) && !slices.Contains(refs, s.Secret) {
			refs = append(refs, s.Secret)
		}
	}
	return refs
}

// statesSecret reports whether any option in the bundle refers to the named secret.
func (a application) statesSecret(name string) bool {
	return slices.ContainsFunc(a.options, func(s Setting) bool { return s.Secret.Name == name })
}

// isAt reports whether a live option refers to the secret. A URI has two spellings.
func (r SecretRef) isAt(live string) bool {
	own, exists := model.ParseSecretURI(r.URI)
	other, isURI := model.ParseSecretURI(live)
	return exists && isURI && own.ID == other.ID
}

// showSecretOption returns the live value of an option of type secret, by name where
// that is known. It stays masked unless it is a URI: a refresh may have changed the
// type of an option that held a password.
func showSecretOption(s *model.Snapshot, live string) sensitive.Value {
	if secret := s.Secrets.At(live); secret != nil && secret.Name != "" {
		return sensitive.Plain(bundle.SecretReference(secret.Name))
	}
	if _, isURI := model.ParseSecretURI(live); isURI || live == "" {
		return sensitive.Plain(live)
	}
	return sensitive.Secret(live)
}
