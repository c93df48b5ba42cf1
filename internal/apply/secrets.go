package apply

import (
	"cmp"
	"context"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

func (e *executor) createSecret(ctx context.Context, a plan.CreateSecret) error {
	uri, err := e.target.CreateSecret(ctx, a)
	e.secretURIs.set(a.Name, uri)
	return redact(err, a)
}

// withURI fills in the URI of a secret that this run has made.
func (e *executor) withURI(ref plan.SecretRef) plan.SecretRef {
	ref.URI = cmp.Or(ref.URI, e.secretURIs.get(ref.Name))
	return ref
}

// withURIs returns the options with a URI in place of each secret's name.
func (e *executor) withURIs(options []plan.Setting) []plan.Setting {
	options = slices.Clone(options)
	for i, option := range options {
		if option.Secret != (plan.SecretRef{}) {
			ref := e.withURI(option.Secret)
			options[i].Secret, options[i].New = ref, sensitive.Plain(ref.URI)
		}
	}
	return options
}
