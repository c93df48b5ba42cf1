package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func bundleSecret(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.EmptySecretContent:
		return messagef("secret %q has empty content, which Juju refuses", r.Secret).
			hintf("leave out the content of a secret that the model has already")
	case diag.SecretContentTooLarge:
		return messagef("secret %q is too large: its values take %d bytes in base64, and Juju allows %d", r.Secret, r.Size, r.Max)
	case diag.SecretKeyWithoutValue:
		return messagef("a key of secret %q has no value", r.Secret).hintf(`write "key: value", with a space after the colon`)
	case diag.SecretKeyNamesFile:
		return messagef("a key of secret %q ends in #file", r.Secret).hintf(`write "key: include-file://PATH"`)
	case diag.InvalidSecretKey:
		return messagef("a key of secret %q is not valid", r.Secret).
			hintf("a key has three or more lower-case letters and digits, starts with a letter, and may have single hyphens inside")
	case diag.SecretKeyRepeated:
		return messagef("secret %q has the key %q both with and without #base64", r.Secret, r.Key)
	case diag.SecretValueNotBase64:
		return messagef("key %q of secret %q is not base64", r.Key, r.Secret)
	case diag.EmptySecretValue:
		return messagef("key %q of secret %q is empty", r.Key, r.Secret)
	}
	return text{}
}
