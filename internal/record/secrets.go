package record

import "net/url"

// SecretMark returns the description that a deployment gives to each secret that it
// makes. The name may be empty.
//
// This part of the record is kept on the secret, because it is then written by the
// call that makes the secret. It is right even if the reply to that call is lost, and
// a secret that someone else makes under the same name does not have it.
func SecretMark(deployment string) string {
	if deployment == "" {
		return "made-by=juju-bundler"
	}
	return "made-by=juju-bundler deployment=" + url.QueryEscape(deployment)
}
