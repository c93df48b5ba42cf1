package view

import (
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// contentSettings lists every key of a secret. Its old values are never read.
func (o Options) contentSettings(content model.SecretContent) []setting {
	return each(natural.Keys(content), func(key string) setting {
		return o.setting(label(plan.AspectContent, key), sensitive.Value{}, content[key])
	})
}
