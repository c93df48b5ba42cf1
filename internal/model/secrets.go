package model

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/secrets"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Secret is what Juju tells a reader of a secret. Its content is not kept.
type Secret struct {
	// ID is the last part of its URI.
	ID string
	// Name is empty for a charm's secret, and for a user's that was given none.
	Name        string
	Description string
	// Owner is the application of the charm that owns it. A user's secret has none.
	Owner string
	// Checksum covers the latest revision. It has no salt, so it is secret too. It is
	// empty if that revision is older than Juju's checksums.
	Checksum sensitive.Value
	// Granted names the applications that may read it, in order.
	Granted []string
}

// URI returns the value by which an option refers to the secret.
func (s *Secret) URI() string {
	return (&secrets.URI{ID: s.ID}).String()
}

// Secrets lists a model's secrets.
type Secrets []*Secret

// Named returns the user's secret of that name, or nil.
func (list Secrets) Named(name string) *Secret {
	return list.find(func(s *Secret) bool { return s.Name == name && name != "" })
}

// At returns the secret that a URI leads to, or nil.
func (list Secrets) At(uri string) *Secret {
	parsed, ok := ParseSecretURI(uri)
	if !ok {
		return nil
	}
	return list.find(func(s *Secret) bool { return s.ID == parsed.ID })
}

// Find returns the secret of that name or else at that URI, or nil.
func (list Secrets) Find(nameOrURI string) *Secret {
	return cmp.Or(list.Named(nameOrURI), list.At(nameOrURI))
}

// Names returns the names of those that have one.
func (list Secrets) Names() []string {
	var names []string
	for _, s := range list {
		if s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return names
}

func (list Secrets) find(matches func(*Secret) bool) *Secret {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

// ParseSecretURI reads a URI as an option must have it. Juju takes a bare ID
// elsewhere, but not in an option.
func ParseSecretURI(text string) (uri *secrets.URI, ok bool) {
	uri, err := secrets.ParseURI(text)
	return uri, err == nil && strings.HasPrefix(text, secrets.SecretScheme+":")
}

// SecretContent is what a secret holds, by key.
type SecretContent map[string]sensitive.Value

// Encoded returns the content as the controller takes it: revealed, and in base64.
func (c SecretContent) Encoded() map[string]string {
	encoded := make(map[string]string, len(c))
	for key, value := range c {
		encoded[key] = base64.StdEncoding.EncodeToString([]byte(value.Reveal()))
	}
	return encoded
}

// Checksum returns the checksum of a secret that has this content.
func (c SecretContent) Checksum() sensitive.Value {
	return sensitive.Secret(secrets.Checksum(c.Encoded()))
}
