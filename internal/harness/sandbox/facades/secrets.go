package facades

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type secretArgs struct {
	Args []secretArg `json:"args"`
}

// secretArg has the fields of the items that create, update and remove.
type secretArg struct {
	URI           string        `json:"uri"`
	OwnerTag      string        `json:"owner-tag"`
	ExistingLabel string        `json:"existing-label"`
	Label         *string       `json:"label"`
	Description   *string       `json:"description"`
	Content       secretContent `json:"content"`
	Revisions     []int         `json:"revisions"`
}

type secretContent struct {
	Data map[string]string `json:"data,omitempty"`
}

func (arg secretArg) change() state.SecretChange {
	return state.SecretChange{Label: arg.Label, Description: arg.Description, Data: arg.Content.Data}
}

// createSecrets refuses any owner's tag, even the model's. Read in Juju's source.
func (c *caller) createSecrets(args secretArgs) (results[stringResult], error) {
	return results[stringResult]{each(args.Args, func(arg secretArg) stringResult {
		uri, err := state.Get(c.model, func(s *state.State) (string, error) {
			if arg.OwnerTag != "" {
				return "", state.NotValid.Errorf("owner tag %q not valid", arg.OwnerTag)
			}
			secret, err := s.CreateSecret(arg.change())
			if err != nil {
				return "", err
			}
			return secret.URI(), nil
		})
		return stringResult{failed(err), uri}
	})}, nil
}

// withSecret runs a step on a secret, which is given by its URI or else its label.
func (c *caller) withSecret(uri, label string, step func(*state.State, *state.Secret) error) error {
	return c.model.Do(func(s *state.State) error {
		secret, err := s.Secret(uri, label)
		if err != nil {
			return err
		}
		return step(s, secret)
	})
}

func (c *caller) updateSecrets(args secretArgs) (results[failure], error) {
	return try(args.Args, func(arg secretArg) error {
		return c.withSecret(arg.URI, arg.ExistingLabel, func(s *state.State, secret *state.Secret) error {
			change := arg.change()
			change.AlwaysRevise = !c.release.secretChecksums
			return s.UpdateSecret(secret, change)
		})
	}), nil
}

func (c *caller) removeSecrets(args secretArgs) (results[failure], error) {
	return try(args.Args, func(arg secretArg) error {
		var label string
		if arg.Label != nil {
			label = *arg.Label
		}
		return c.withSecret(arg.URI, label, func(s *state.State, secret *state.Secret) error {
			s.RemoveSecret(secret, arg.Revisions)
			return nil
		})
	}), nil
}

type secretAccessArg struct {
	URI          string   `json:"uri"`
	Label        string   `json:"label"`
	Applications []string `json:"applications"`
}

func (c *caller) grantSecret(args secretAccessArg) (reply results[failure], err error) {
	err = c.withSecret(args.URI, args.Label, func(s *state.State, secret *state.Secret) error {
		reply = try(args.Applications, func(application string) error { return s.GrantSecret(secret, application) })
		return nil
	})
	return reply, err
}

// revokeSecret fails whole for a label that no secret has, but leaves a URI to each item.
// Read in Juju's source.
func (c *caller) revokeSecret(args secretAccessArg) (results[failure], error) {
	return state.Get(c.model, func(s *state.State) (results[failure], error) {
		if args.URI == "" {
			secret, err := s.Secret("", args.Label)
			if err != nil {
				return results[failure]{}, err
			}
			args.URI = secret.URI()
		}
		return try(args.Applications, func(application string) error { return s.RevokeSecret(args.URI, application) }), nil
	})
}

type listSecrets struct {
	ShowSecrets bool `json:"show-secrets"`
	Filter      struct {
		URI      string `json:"uri"`
		Label    string `json:"label"`
		OwnerTag string `json:"owner-tag"`
		Revision *int   `json:"revision"`
	} `json:"filter"`
}

type listedSecret struct {
	URI            string           `json:"uri"`
	Version        int              `json:"version"`
	OwnerTag       string           `json:"owner-tag"`
	Label          string           `json:"label,omitempty"`
	Description    string           `json:"description,omitempty"`
	LatestRevision int              `json:"latest-revision"`
	Checksum       string           `json:"latest-revision-checksum,omitempty"`
	CreateTime     time.Time        `json:"create-time"`
	UpdateTime     time.Time        `json:"update-time"`
	Revisions      []secretRevision `json:"revisions"`
	Access         []secretAccess   `json:"access,omitempty"`
	Value          *secretValue     `json:"value,omitempty"`
}

type secretRevision struct {
	Revision   int       `json:"revision"`
	CreateTime time.Time `json:"create-time"`
}

type secretAccess struct {
	TargetTag string `json:"target-tag"`
	ScopeTag  string `json:"scope-tag"`
	Role      string `json:"role"`
}

type secretValue struct {
	failure
	secretContent
}

// listSecrets shows values only to an admin, but checksums to any reader. Seen on Juju.
func (c *caller) listSecrets(args listSecrets) (results[listedSecret], error) {
	return state.Get(c.model, func(s *state.State) (list results[listedSecret], _ error) {
		if args.ShowSecrets && c.access(s) != state.Admin {
			return list, state.ErrPermission
		}
		owner, filter := value.ModelKind.Tag(s.UUID), args.Filter
		if filter.OwnerTag == owner && c.release.noModelOwner {
			return list, state.NotValid.Errorf(`secret owner tag kind "model" not valid`)
		}
		// A filter that finds nothing is no error, as a rule.
		wanted, _ := s.Secret(filter.URI, filter.Label)
		if wanted == nil && filter.URI != "" && c.release.secretMustExist {
			return list, fmt.Errorf("getting secret by URI %q: secret not found", filter.URI)
		}
		for _, secret := range s.Secrets {
			if filter.OwnerTag != "" && filter.OwnerTag != owner || filter.URI+filter.Label != "" && secret != wanted {
				continue
			}
			listed := listedSecretOf(secret, owner)
			if c.release.secretChecksums {
				listed.Checksum = checksumOf(secret.Latest())
			}
			if args.ShowSecrets {
				listed.Value = secretValueOf(secret, filter.Revision)
			}
			list.Results = append(list.Results, listed)
		}
		return list, nil
	})
}

func checksumOf(r state.SecretRevision) string {
	content, _ := json.Marshal(r.Data) // A map of strings always can be.
	checksum := sha256.Sum256(content)
	return hex.EncodeToString(checksum[:])
}

func listedSecretOf(secret *state.Secret, modelTag string) listedSecret {
	return listedSecret{
		URI: secret.URI(), Version: 1, OwnerTag: modelTag, Label: secret.Label, Description: secret.Description,
		LatestRevision: secret.Latest().Number, CreateTime: secret.Created.UTC(), UpdateTime: secret.Updated.UTC(),
		Revisions: each(secret.Revisions, func(r state.SecretRevision) secretRevision { return secretRevision{r.Number, r.Created.UTC()} }),
		Access: each(secret.Grants, func(application string) secretAccess {
			return secretAccess{TargetTag: value.ApplicationKind.Tag(application), ScopeTag: modelTag, Role: "view"}
		}),
	}
}

func secretValueOf(secret *state.Secret, revision *int) *secretValue {
	if revision == nil {
		return &secretValue{secretContent: secretContent{secret.Latest().Data}}
	}
	i := slices.IndexFunc(secret.Revisions, func(r state.SecretRevision) bool { return r.Number == *revision })
	if i < 0 {
		return &secretValue{failure: failed(state.NotFound.Errorf("secret revision %d not found", *revision))}
	}
	return &secretValue{secretContent: secretContent{secret.Revisions[i].Data}}
}
