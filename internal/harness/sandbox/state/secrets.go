package state

import (
	"cmp"
	"crypto/rand"
	"encoding/base32"
	"encoding/base64"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// Secret is a user secret.
type Secret struct {
	ID                 string
	Label, Description string
	// Revisions is oldest first, and never empty.
	Revisions []SecretRevision
	// Grants names the applications that may read it.
	Grants           []string
	Created, Updated time.Time
}

// SecretRevision is one content of a secret.
type SecretRevision struct {
	Number int
	// Data holds values in base64.
	Data    map[string]string
	Created time.Time
}

// SecretChange holds what is to change of a secret. Nil changes nothing.
type SecretChange struct {
	Label, Description *string
	Data               map[string]string
	// AlwaysRevise makes a revision even of the same content.
	AlwaysRevise bool
}

// URI is the secret's address, which options hold.
func (sec *Secret) URI() string { return "secret:" + sec.ID }

// Latest returns the newest revision.
func (sec *Secret) Latest() SecretRevision { return sec.Revisions[len(sec.Revisions)-1] }

// SecretNotFound is Juju 4's code for a missing secret. Read in its reference.
const SecretNotFound Code = "secret not found"

// Secret finds a secret by its URI or, if that is empty, by its label.
func (s *State) Secret(uri, label string) (*Secret, error) {
	if uri == "" && label == "" {
		return nil, errors.New("must specify either URI or label")
	}
	id := path.Base(strings.TrimPrefix(uri, "secret:"))
	for _, secret := range s.Secrets {
		if secret.ID == id || uri == "" && secret.Label == label {
			return secret, nil
		}
	}
	code := NotFound
	if s.Rules.Reworded {
		code = SecretNotFound
	}
	return nil, code.Errorf("secret %q not found", cmp.Or(uri, label))
}

// CreateSecret refuses empty content, and a label that is in use. Read in Juju's source.
func (s *State) CreateSecret(change SecretChange) (*Secret, error) {
	if len(change.Data) == 0 {
		return nil, NotValid.Errorf("empty secret value not valid")
	}
	secret := &Secret{ID: newSecretID(), Created: time.Now()}
	if err := s.UpdateSecret(secret, change); err != nil {
		return nil, err
	}
	s.Secrets = append(s.Secrets, secret)
	return secret, nil
}

// newSecretID returns twelve bytes in the text form of an xid.
func newSecretID() string {
	id := make([]byte, 12)
	_, _ = rand.Read(id) // It never fails.
	return strings.ToLower(base32.HexEncoding.WithPadding(base32.NoPadding).EncodeToString(id))
}

// UpdateSecret replaces the whole content, as a new revision. The same content
// makes none, unless the change says so. Read in Juju's source.
func (s *State) UpdateSecret(secret *Secret, change SecretChange) error {
	if change.Label == nil && change.Description == nil && len(change.Data) == 0 {
		return errors.New("at least one attribute to update must be specified")
	}
	if other, err := s.Secret("", valueOf(change.Label)); err == nil && other != secret {
		return AlreadyExists.Errorf("secret with name %q already exists", other.Label)
	}
	for _, key := range sortedKeys(change.Data) {
		// Juju would keep it, and fail whoever read it.
		if _, err := base64.StdEncoding.DecodeString(change.Data[key]); err != nil {
			return NotValid.Errorf("base64 value of secret key %q not valid", key)
		}
	}
	if change.Label != nil {
		secret.Label = *change.Label
	}
	if change.Description != nil {
		secret.Description = *change.Description
	}
	secret.Updated = time.Now()
	var latest SecretRevision
	if len(secret.Revisions) > 0 {
		latest = secret.Latest()
	}
	if len(change.Data) > 0 && (change.AlwaysRevise || !maps.Equal(change.Data, latest.Data)) {
		secret.Revisions = append(secret.Revisions, SecretRevision{Number: latest.Number + 1, Data: change.Data, Created: secret.Updated})
	}
	return nil
}

// RemoveSecret removes the given revisions, or all of them. The secret goes with
// its last, even if an option names it. Seen on Juju.
func (s *State) RemoveSecret(secret *Secret, revisions []int) {
	secret.Revisions = slices.DeleteFunc(secret.Revisions, func(r SecretRevision) bool {
		return len(revisions) == 0 || slices.Contains(revisions, r.Number)
	})
	if len(secret.Revisions) == 0 {
		s.Secrets = without(s.Secrets, secret)
	}
}

const cannotChangeAccess = "cannot change access to %q for %q"

// GrantSecret needs the application to exist, and to repeat it is no error. Assumed.
func (s *State) GrantSecret(secret *Secret, application string) (err error) {
	defer annotate(&err, cannotChangeAccess, secret.URI(), application)
	if err := s.checkGrantee(application); err != nil {
		return err
	}
	secret.Grants = append(without(secret.Grants, application), application)
	return nil
}

// RevokeSecret needs no grant to exist. Juju 3 needs neither the secret nor the application,
// and Juju 4 needs both. Read in their source.
func (s *State) RevokeSecret(uri, application string) (err error) {
	defer annotate(&err, cannotChangeAccess, uri, application)
	secret, err := s.Secret(uri, "")
	switch {
	case err != nil && s.Rules.StrictRevoke:
		return SecretNotFound
	case err != nil:
		return nil
	}
	secret.Grants = without(secret.Grants, application)
	if s.Rules.StrictRevoke {
		return s.checkGrantee(application)
	}
	return nil
}

// checkGrantee gives no code on Juju 4. Read in its reference.
func (s *State) checkGrantee(application string) error {
	if _, err := s.Application(application); err != nil {
		return s.Rules.Wording(err, errors.New(err.Error()))
	}
	return nil
}
