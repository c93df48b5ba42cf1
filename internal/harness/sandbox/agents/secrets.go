package agents

import (
	"encoding/base64"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A trackedSecret is one that a unit has read.
type trackedSecret struct {
	secret *state.Secret
	// revision is the one that it reads, and announced the latest that it has heard of.
	revision, announced int
}

// nextSecretHook announces a new revision of a secret that the unit has read. Seen on Juju.
func (u *uniter) nextSecretHook() *hook {
	for _, t := range u.secrets {
		if len(t.secret.Revisions) == 0 {
			continue // It has been removed.
		}
		if latest := t.secret.Latest().Number; latest > max(t.revision, t.announced) {
			return &hook{kind: secretChanged, subject: t.secret.URI(), secret: t, revision: latest}
		}
	}
	return nil
}

// track returns nil if the unit may not read the secret. A unit starts at the latest
// revision, and keeps to it unless it asks to refresh. Seen on Juju.
func (r *round) track(u *uniter, uri string, refresh bool) *trackedSecret {
	secret, err := r.state.Secret(uri, "")
	if err != nil || !slices.Contains(secret.Grants, u.unit.Application.Name) {
		return nil
	}
	i := slices.IndexFunc(u.secrets, func(t *trackedSecret) bool { return t.secret == secret })
	if i < 0 {
		i, refresh = len(u.secrets), true
		u.secrets = append(u.secrets, &trackedSecret{secret: secret})
	}
	if refresh {
		u.secrets[i].revision = secret.Latest().Number
	}
	return u.secrets[i]
}

// trackOptions reads every secret that an option names, as a plain charm is assumed to.
func (r *round) trackOptions(u *uniter) {
	for name, option := range u.unit.Charm.Config {
		if option.Type == "secret" {
			r.track(u, u.option(name), true)
		}
	}
}

func (t *trackedSecret) value(key string) (string, bool) {
	for _, revision := range t.secret.Revisions {
		if encoded, ok := revision.Data[key]; ok && revision.Number == t.revision {
			text, err := base64.StdEncoding.DecodeString(encoded)
			return string(text), err == nil
		}
	}
	return "", false
}
