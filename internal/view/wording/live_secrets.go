package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func liveSecrets(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.NoUserSecrets:
		return messagef("secret %s: this controller has no user secrets", r.Secret).hintf("they need Juju 3.3 or later")
	case diag.SecretNotInModel:
		return messagef("the model has no secret %q, and the bundle gives it no content", r.Secret).suggestSecret(r.Nearest)
	case diag.SecretOfOtherDeployment:
		return messagef("will not replace the content of secret %s, which belongs to deployment %q", r.Secret, r.Owner).
			hintf("give this secret another name; or, to share that one, leave its content out")
	case diag.SecretWithoutChecksum:
		return messagef("not checked: the content of secret %s, because Juju has no checksum of it; a deploy writes it once more", r.Secret)
	case diag.SecretsNotInSavedStatus:
		return messagef("not checked, because saved status has no secrets: %s", english.Join(r.Secrets))
	case diag.OptionNotSecretReference:
		wrong := messagef("%s: option %s must be secret:NAME or a secret's URI", r.Application, r.Option)
		if r.Meant != "" {
			return wrong.hintf("write %s", r.Meant)
		}
		return wrong.hintf(`put "secret:" before the name; the secret's content belongs in the bundle's secrets section`)
	case diag.OptionSecretInOtherModel:
		return messagef("not checked and not granted: the secret in option %s of %s, because it is in another model", r.Option, r.Application)
	case diag.OptionSecretURIUnknown:
		return messagef("%s: option %s refers to %s, which the model does not have", r.Application, r.Option, r.URI).
			hintf("a URI is valid only in the model where its secret was made; secret:NAME works in any")
	case diag.OptionSecretNameUnknown:
		return messagef("%s: option %s refers to secret %q, which is not in the bundle or the model", r.Application, r.Option, r.Secret).suggestSecret(r.Nearest)
	case diag.OptionSecretIgnored:
		return messagef("%s: option %s is not of type secret, so it is set as written, and secret %s is not granted", r.Application, r.Option, r.Secret)
	case diag.CharmSecretNotGrantable:
		return messagef("cannot grant %s to %s: it belongs to application %s, and only that charm may share it", r.Secret, r.Application, r.Owner)
	case diag.ForeignSecretLeft:
		return messagef("not removing secret %s, which this deployment did not create", r.Secret)
	case diag.UsedSecretLeft:
		return messagef("not removing secret %s, which is still in use by %s", r.Secret, english.Join(r.Applications)).
			hintf("reset the options that refer to it; for an application outside this run, use juju revoke-secret")
	case diag.NewReaderBeforeRotation:
		return messagef("%s would be installed with the old content of secret %s, because --order delays its update", r.Application, r.Secret).
			hintf("add --except %s, and deploy it after the upgrade", r.Application)
	case diag.UnusedGrantNotPruned:
		return messagef("%s may still read secret %s, though none of its options uses it", r.Application, r.Secret).hintf("--prune revokes the grant")
	}
	return text{}
}

// suggestSecret hints at what to do about a secret that does not exist.
func (t text) suggestSecret(nearest string) text {
	return t.hintf("give its content in the bundle's secrets section, or make it with juju add-secret").didYouMean(nearest)
}
