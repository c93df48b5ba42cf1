package approval

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// contentEffects sets each value, and the list of keys too. Content is replaced as a
// whole, so a plan that leaves a key out does not do less: it deletes that key.
func contentEffects(name string, content model.SecretContent) []Effect {
	secret := object.Secret(name)
	effects := []Effect{set(secret, plan.AspectKeys, "", strings.Join(natural.Keys(content), ","))}
	for key, value := range natural.All(content) {
		effects = append(effects, Effect{Verb: Set, Object: secret, Aspect: plan.AspectContent, Name: key, Value: value})
	}
	return effects
}
