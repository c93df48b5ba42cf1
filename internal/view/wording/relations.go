package wording

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func relations(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnknownRelationEndpoint:
		return messagef("%s has no endpoint %q to relate", r.Application, r.Endpoint.Name).suggest(r.Endpoint.Alternatives)
	case diag.NoEndpointsMatch:
		a, b := r.Sides[0], r.Sides[1]
		return messagef("cannot relate %s and %s: no endpoints match: %s, and %s", a.End, b.End, describeSide(a), describeSide(b))
	case diag.AmbiguousRelation:
		var choices []string
		for _, ends := range r.Matches {
			choices = append(choices, fmt.Sprintf("[%s, %s]", ends[0], ends[1]))
		}
		return messagef("cannot relate %s and %s: it is ambiguous; write %s", r.Ends[0], r.Ends[1], strings.Join(choices, " or "))
	case diag.ContainerRelationToSaas:
		return messagef("cannot relate %s and %s: no endpoints match: a relation with container scope cannot reach another model", r.Ends[0], r.Ends[1])
	case diag.ContainerRelationOfPrincipals:
		return messagef("cannot relate %s and %s: no endpoints match: the relation has container scope, and neither charm is subordinate", r.Ends[0], r.Ends[1])
	case diag.RelationToTerminatedSaas:
		return messagef("cannot relate to saas %s: its offer has been removed", r.Saas).
			hintAtConsumingAgain(r.Saas)
	case diag.RelationToOtherOffer:
		return messagef("cannot relate to saas %s: it consumes %s, not %s", r.Saas, r.Live, r.Wanted).
			hintf("give the bundle's saas another name, or run juju remove-saas %s, which ends its relations", r.Saas)
	case diag.RelationToDyingApplication:
		return messagef("cannot relate to %s: it is being removed", r.Application)
	case diag.ContainerEndpointOffered:
		return messagef("offer %s: endpoint %s has container scope, and so cannot reach another model", r.Offer, r.Endpoint)
	case diag.SubordinateSharesNoBase:
		return messagef("cannot relate %s and %s: they must share a machine, and their charms have no base in common", r.Ends[0], r.Ends[1])
	case diag.SubordinateArchDiffers:
		return builtForDifferent(r.Applications, r.Arches)
	case diag.SubordinateBaseDiffers:
		return builtForDifferent(r.Applications, r.Bases).hintf("give the subordinate its principal's base")
	case diag.RelationOverLimit:
		return messagef("%s takes at most %s, and this would be one more", r.Endpoint, english.Count(r.Limit, "relation")).
			hintAtMakingRoom(r.InTheWay, r.Consumers)
	case diag.RefreshBreaksRelation:
		return cannotRefreshTo(r.Application, "would break the relation %s", r.Relation).hintAtRemoving(r.InTheWay)
	case diag.RefreshLowersRelationLimit:
		return cannotRefreshTo(r.Endpoint.Application, "takes at most %s on %s, which has %d", english.Count(r.Limit, "relation"), r.Endpoint, r.Has).
			hintAtMakingRoom(r.InTheWay, r.Consumers)
	}
	return text{}
}

func describeSide(side diag.RelationSide) string {
	if side.Role == "" {
		return side.End.Application + " has no endpoint that fits"
	}
	return fmt.Sprintf("%s is a %s of %s", side.End, side.Role, side.Interface)
}

func builtForDifferent(applications, platforms [2]string) text {
	return messagef("%s is built for %s and %s for %s, though they share machines", applications[0], platforms[0], applications[1], platforms[1])
}

func (t text) hintAtMakingRoom(r diag.RelationInTheWay, consumers int) text {
	if r.Relation == (object.Relation{}) && consumers > 0 {
		return t.hintf("that counts %s from other models, which juju offers lists", english.Count(consumers, "relation"))
	}
	return t.hintAtRemoving(r)
}

func (t text) hintAtRemoving(r diag.RelationInTheWay) text {
	switch {
	case r.Relation == object.Relation{}:
		return t.hintf("take one of those relations out of the bundle")
	case r.Prunable:
		return t.hintf("the bundle has dropped relation %s; --prune removes it first", r.Relation)
	}
	return t.hintf("remove it first: juju remove-relation %s", r.Relation)
}
