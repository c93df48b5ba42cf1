// Package secrets reads the URIs of Juju's secrets, and computes their checksums.
package secrets

import (
	"errors"
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// SecretScheme is the scheme of a secret's URI.
const SecretScheme = "secret"

// An ID is twelve bytes in base 32, with the digits first.
var idPattern = regexp.MustCompile(`^[0-9a-v]{20}$`)

// URI identifies a secret.
type URI struct {
	// SourceUUID is that of the model that has the secret, if the URI names one.
	SourceUUID string
	ID         string
}

// ParseURI reads secret:ID or secret://UUID/ID, with or without the scheme. Its
// error does not quote the text, which may be a password in the wrong place.
func ParseURI(text string) (*URI, error) {
	rest := strings.TrimPrefix(text, SecretScheme+":")
	uri := &URI{ID: rest}
	if source, id, found := strings.Cut(strings.TrimPrefix(rest, "//"), "/"); found && names.IsValidUUID(source) {
		uri = &URI{SourceUUID: source, ID: id}
	}
	if !idPattern.MatchString(uri.ID) {
		return nil, errors.New("a secret's URI is secret:ID or secret://UUID/ID")
	}
	return uri, nil
}

// String returns the URI with its scheme.
func (u *URI) String() string {
	if u.SourceUUID == "" {
		return SecretScheme + ":" + u.ID
	}
	return SecretScheme + "://" + u.SourceUUID + "/" + u.ID
}

// IsLocal reports whether the secret is in the model with that UUID, when the URI
// is used there.
func (u *URI) IsLocal(modelUUID string) bool {
	return u.SourceUUID == "" || u.SourceUUID == modelUUID
}
