package modeltest

import (
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

type secret struct {
	ID, Name, Owner string
	// MadeBy is the name of the deployment that made it, if one did.
	MadeBy *string `yaml:"made-by"`
	// Without Content, it has no checksum.
	Content map[string]string
	Granted []string
}

func buildSecrets(described []secret) model.Secrets {
	var secrets model.Secrets
	for _, spec := range described {
		s := &model.Secret{ID: spec.ID, Name: spec.Name, Owner: spec.Owner, Granted: spec.Granted}
		if spec.MadeBy != nil {
			s.Description = record.SecretMark(*spec.MadeBy)
		}
		content := model.SecretContent{}
		for key, value := range spec.Content {
			content[key] = sensitive.Secret(value)
		}
		if len(content) > 0 {
			s.Checksum = content.Checksum()
		}
		secrets = append(secrets, s)
	}
	return secrets
}
