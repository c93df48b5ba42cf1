package render

import (
	"encoding/base64"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (r *renderer) secrets(secrets section) {
	for name, secret := range natural.All(r.bundle.Secrets) {
		if len(secret.Content) == 0 {
			secrets.set(name, r.withOrigin(secret.At, &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}))
		}
		for key, text := range natural.All(secret.Content) {
			value := text.Content.Reveal()
			if !utf8.ValidString(value) || bundle.IsInclude(value) {
				key, value = key+bundle.Base64Suffix, base64.StdEncoding.EncodeToString([]byte(value))
			}
			secrets.in(name).in("content").set(key, r.text(text.At, value))
		}
	}
}

func warnOfSecrets(b *bundle.Bundle) diag.List {
	var problems diag.List
	if names := natural.Keys(b.Secrets); len(names) > 0 {
		problems.Warn(b.Secrets[names[0]].At, diag.JujuRefusesSecrets{})
	}
	return problems
}
