package controller

import (
	"cmp"
	"context"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Juju 4 leaves everyone@external out when it lists an offer's users. Every run
// would then grant that access again, and none could lower it. So the level last
// granted is noted in an annotation of the model, and read back in its place.

func everyoneKey(offer string) string { return "bundler_everyone_" + offer }

// readEveryone fills in the access that Juju has left out.
func (r Reader) readEveryone(ctx context.Context, offers map[string]*model.Offer) error {
	if !r.server().IsJuju4() || len(offers) == 0 {
		return nil
	}
	found, err := r.api().AnnotationsOf(ctx, names.ModelTag(r.UUID))
	if err != nil {
		return fmt.Errorf("cannot read who may use the offers: %w", err)
	}
	for name, offer := range offers {
		if offer.Access != nil && offer.Access[permission.Everyone] == "" {
			// A new offer can be read by everyone.
			offer.Access[permission.Everyone] = cmp.Or(found[everyoneKey(name)], string(permission.ReadAccess))
			offer.EveryoneAssumed = found[everyoneKey(name)] == ""
		}
	}
	return nil
}

// noteEveryone notes the access to offers. An empty access forgets it.
func (w Writer) noteEveryone(ctx context.Context, access string, offers ...string) error {
	if !w.server().IsJuju4() {
		return nil
	}
	values := map[string]string{}
	for _, offer := range offers {
		values[everyoneKey(offer)] = access
	}
	return w.annotateModel(ctx, values)
}
