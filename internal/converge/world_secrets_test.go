package converge_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// secretOption is the option of type secret that every charm of the store has.
const secretOption = "users"

func (c *client) CreateSecret(_ context.Context, a plan.CreateSecret) (string, error) {
	return once(c, "CreateSecret "+a.Name, func() (string, error) {
		c.w.noteWrite(c, 0)
		return c.w.createSecret(a)
	})
}

func (w *world) createSecret(a plan.CreateSecret) (uri string, err error) {
	if w.Secrets.Named(a.Name) != nil {
		return "", fmt.Errorf("secret %s already exists: %w", a.Name, model.ErrStale)
	}
	w.next["secret"]++
	// An ID has twenty characters, and the last holds only one bit.
	s := &model.Secret{ID: fmt.Sprintf("%019d0", w.next["secret"]), Name: a.Name, Description: a.Description, Checksum: a.Content.Checksum()}
	w.Secrets = append(w.Secrets, s)
	return s.URI(), nil
}

func (w *world) updateSecret(a plan.UpdateSecret) error {
	s := w.Secrets.At(a.Secret.URI)
	if s == nil {
		return fmt.Errorf("secret %q not found", a.Secret.URI)
	}
	w.noteChange(a)
	s.Checksum = a.Content.Checksum()
	for _, name := range s.Granted {
		w.runHooks(w.Applications[name].Units, "")
	}
	return nil
}

func (w *world) grantSecret(a plan.GrantSecret) error {
	s := w.Secrets.At(a.Secret.URI)
	if s == nil || w.Applications[a.Application] == nil {
		return fmt.Errorf("secret %q or application %s not found", a.Secret.URI, a.Application)
	}
	s.Granted = natural.Sorted(append(slices.Clone(s.Granted), a.Application))
	return nil
}

func (w *world) revokeSecret(a plan.RevokeSecret) {
	if s := w.Secrets.At(a.Secret.URI); s != nil {
		s.Granted = filter.Without(s.Granted, []string{a.Application})
	}
}

// readSecrets returns copies, which later changes leave alone.
func (w *world) readSecrets() model.Secrets {
	var secrets model.Secrets
	for _, s := range w.Secrets {
		secrets = append(secrets, new(*s))
	}
	return secrets
}

// dropGrants takes away those of the applications that have gone.
func (w *world) dropGrants() {
	for _, s := range w.Secrets {
		s.Granted = filter.Among(s.Granted, natural.Keys(w.Applications))
	}
}

// requireReadableSecrets fails the test if any unit could run a hook that sees a
// secret in an option, and cannot read it.
func (w *world) requireReadableSecrets() {
	for name, app := range w.Applications {
		if app.Settings == nil || len(app.Units) == 0 || !app.Settings.Options[secretOption].Set {
			continue
		}
		uri := app.Settings.Options[secretOption].Value
		if s := w.Secrets.At(uri); s == nil || !slices.Contains(s.Granted, name) {
			w.t.Errorf("the units of %s cannot read their secret %q", name, uri)
		}
	}
}
