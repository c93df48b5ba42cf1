package view

import (
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/approval"
)

const shortfallAdvice = "Another user or tool may have undone this. If not, it is a fault in Bundler: please report it."

// shortfallJSON lists what an error says is still to do. It is nil for any other error.
func (o Options) shortfallJSON(err error) []jsonEffect {
	shortfall, found := errors.AsType[*approval.Shortfall](err)
	if !found {
		return nil
	}
	distinct, times := countEffects(shortfall.Effects)
	return each(distinct, func(e approval.Effect) jsonEffect {
		return jsonEffect{
			Do: e.Verb, What: e.Object.Kind, ID: e.Object.ID(), Aspect: e.Aspect, Name: e.Name,
			Count: times[e], Description: o.describeEffect(e, times[e]),
		}
	})
}
