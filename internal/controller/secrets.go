package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/secrets"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// readSecrets lists them without their content, which only a model's admin may see.
// Any reader is given each one's checksum, and that is enough to compare it.
func (r Reader) readSecrets(ctx context.Context, s *model.Snapshot, needs model.Needs) error {
	recorded := s.Record.Deployments[needs.Deployment]
	if s.Capabilities.NoSecrets || (!needs.Secrets && len(recorded.Secrets)+len(recorded.Grants) == 0) {
		return nil
	}
	listed, err := r.api().Secrets(ctx)
	if err != nil {
		return readError("the model's secrets", err)
	}
	for _, details := range listed {
		secret, err := secretOf(details)
		if err != nil {
			return fmt.Errorf("cannot read the model's secrets: %w", err)
		}
		s.Secrets = append(s.Secrets, secret)
	}
	if r.server().Version.Compare(firstWithChecksums) >= 0 {
		return nil
	}
	var group errgroup.Group
	for _, secret := range s.Secrets {
		read(&group, slices.Contains(needs.Checksums, secret.Name), &secret.Checksum, func() (sensitive.Value, error) { return r.checksum(ctx, secret) })
	}
	return group.Wait()
}

// checksum works out one that the controller is too old to give. It is empty if the
// user may not read the content.
func (r Reader) checksum(ctx context.Context, secret *model.Secret) (sensitive.Value, error) {
	content, err := r.api().SecretContent(ctx, secret.URI())
	switch {
	case means(err, unauthorized):
		return sensitive.Secret(""), nil
	case err != nil:
		return sensitive.Secret(""), readError("secret "+secret.Name, err)
	}
	return sensitive.Secret(secrets.Checksum(content)), nil
}

func secretOf(details api.Secret) (*model.Secret, error) {
	uri, uriErr := secrets.ParseURI(details.URI)
	owner, ownerErr := owningApplication(details.OwnerTag)
	if err := cmp.Or(uriErr, ownerErr); err != nil {
		return nil, err
	}
	secret := &model.Secret{ID: uri.ID, Description: details.Description, Owner: owner, Checksum: sensitive.Secret(details.Checksum)}
	if owner == "" {
		// A charm's label for its secret means something only to that charm.
		secret.Name = details.Label
	}
	for _, access := range details.Access {
		// A charm may also grant its own secret to a single unit.
		if application, err := names.ParseApplicationTag(access.TargetTag); err == nil {
			secret.Granted = append(secret.Granted, application)
		}
	}
	secret.Granted = natural.Sorted(secret.Granted)
	return secret, nil
}

// owningApplication returns "" for a secret of the model's own, which a user made.
func owningApplication(ownerTag string) (string, error) {
	if _, err := names.ParseModelTag(ownerTag); err == nil {
		return "", nil
	}
	if unit, err := names.ParseUnitTag(ownerTag); err == nil {
		return model.ApplicationOf(unit), nil
	}
	return names.ParseApplicationTag(ownerTag)
}

// CreateSecret implements apply.Target.
func (w Writer) CreateSecret(ctx context.Context, a plan.CreateSecret) (string, error) {
	uri, err := w.api().CreateSecret(ctx, a.Name, a.Description, a.Content.Encoded())
	return uri, w.classify(err)
}

func (w Writer) updateSecret(ctx context.Context, a plan.UpdateSecret) error {
	return w.api().UpdateSecret(ctx, a.Secret.URI, a.Content.Encoded())
}

func (w Writer) grantSecret(ctx context.Context, a plan.GrantSecret) error {
	return w.api().GrantSecret(ctx, a.Secret.URI, a.Application)
}

func (w Writer) revokeSecret(ctx context.Context, a plan.RevokeSecret) error {
	if err := w.api().RevokeSecret(ctx, a.Secret.URI, a.Application); !means(err, gone) {
		return err
	}
	return nil
}

func (w Writer) removeSecrets(ctx context.Context, a plan.Remove) error {
	for _, name := range a.Names() {
		if err := w.api().RemoveSecret(ctx, name); err != nil && !means(err, gone) {
			return err
		}
	}
	return nil
}
