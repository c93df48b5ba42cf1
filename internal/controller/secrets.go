package controller

import (
	"context"
	"fmt"

	secretsapi "github.com/juju/juju/api/client/secrets"
	"github.com/juju-bundler/juju-bundler/internal/juju/secrets"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// readSecrets lists them without their content, which only a model's admin may see.
// Any reader is given each one's checksum, and that is enough to compare it.
func (r Reader) readSecrets(ctx context.Context, s *model.Snapshot, needs model.Needs) error {
	if !needs.Secrets && len(s.Record.Deployments[needs.Deployment].Secrets) == 0 {
		return nil
	}
	listed, err := secretsapi.NewClient(r.conn(ctx)).ListSecrets(false, secrets.Filter{})
	if err != nil {
		return readError("the model's secrets", err)
	}
	for _, details := range listed {
		if details.Error != "" {
			return fmt.Errorf("cannot read the model's secrets: %s", details.Error)
		}
		s.Secrets = append(s.Secrets, secretOf(details))
	}
	return nil
}

func secretOf(details secretsapi.SecretDetails) *model.Secret {
	metadata := details.Metadata
	secret := &model.Secret{
		ID: metadata.URI.ID, Description: metadata.Description, Owner: applicationOfTag(metadata.OwnerTag),
		Checksum: sensitive.Secret(metadata.LatestRevisionChecksum),
	}
	if secret.Owner == "" {
		// A charm's label for its secret means something only to that charm.
		secret.Name = metadata.Label
	}
	for _, access := range details.Access {
		if tag, err := names.ParseApplicationTag(access.Target); err == nil {
			secret.Granted = append(secret.Granted, tag.Id())
		}
	}
	secret.Granted = natural.Sorted(secret.Granted)
	return secret
}

// applicationOfTag returns "" unless the tag is an application's or a unit's.
func applicationOfTag(text string) string {
	tag, err := names.ParseTag(text)
	if err != nil || tag.Kind() == names.ModelTagKind {
		return ""
	}
	return model.ApplicationOf(tag.Id())
}

// CreateSecret implements apply.Target.
func (w Writer) CreateSecret(ctx context.Context, a plan.CreateSecret) (string, error) {
	uri, err := secretsapi.NewClient(w.conn(ctx)).CreateSecret(a.Name, a.Description, a.Content.Encoded())
	return uri, w.classify(err)
}

func (w Writer) updateSecret(ctx context.Context, a plan.UpdateSecret) error {
	uri, err := secrets.ParseURI(a.Secret.URI)
	if err != nil {
		return err
	}
	return secretsapi.NewClient(w.conn(ctx)).UpdateSecret(uri, "", nil, "", "", a.Content.Encoded())
}

func (w Writer) grantSecret(ctx context.Context, a plan.GrantSecret) error {
	uri, err := secrets.ParseURI(a.Secret.URI)
	if err != nil {
		return err
	}
	refusals, err := secretsapi.NewClient(w.conn(ctx)).GrantSecret(uri, "", []string{a.Application})
	if err != nil {
		return err
	}
	return refusals[0]
}

func (w Writer) removeSecrets(ctx context.Context, a plan.Remove) error {
	client := secretsapi.NewClient(w.conn(ctx))
	for _, name := range a.Names() {
		if err := client.RemoveSecret(nil, name, nil); err != nil && !means(err, gone) {
			return err
		}
	}
	return nil
}
