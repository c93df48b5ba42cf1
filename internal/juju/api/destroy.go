package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// Each call here that takes several names returns an error, or nil, for each.

// Removal says how units or applications are to go.
type Removal struct {
	// DestroyStorage also destroys the storage that could be detached.
	DestroyStorage bool `json:"destroy-storage,omitempty"`
	Force          bool `json:"force"`
}

// DestroyUnits removes principal units of a machine model.
func (c Client) DestroyUnits(ctx context.Context, units []string, how Removal) ([]error, error) {
	type unit struct {
		Tag string `json:"unit-tag"`
		Removal
	}
	args := convert(units, func(name string) unit { return unit{names.UnitTag(name), how} })
	return c.doEach(ctx, "Application.DestroyUnit", list("units", args...), len(args))
}

type applicationRemoval struct {
	Tag string `json:"application-tag"`
	Removal
}

// DestroyApplications removes applications, with their units.
func (c Client) DestroyApplications(ctx context.Context, applications []string, how Removal) ([]error, error) {
	args := convert(applications, func(name string) applicationRemoval { return applicationRemoval{names.ApplicationTag(name), how} })
	return c.doEach(ctx, "Application.DestroyApplication", list("applications", args...), len(args))
}

// DestroySaas removes consumed offers.
func (c Client) DestroySaas(ctx context.Context, saas []string, force bool) ([]error, error) {
	args := convert(saas, func(name string) applicationRemoval {
		return applicationRemoval{names.ApplicationTag(name), Removal{Force: force}}
	})
	return c.doEach(ctx, "Application.DestroyConsumedApplications", list("applications", args...), len(args))
}

// DestroyMachines removes empty machines or, by force, machines with all that they hold.
func (c Client) DestroyMachines(ctx context.Context, ids []string, force bool) ([]error, error) {
	return c.doEach(ctx, "MachineManager.DestroyMachineWithParams", struct {
		Tags  []string `json:"machine-tags"`
		Force bool     `json:"force,omitempty"`
	}{convert(ids, names.MachineTag), force}, len(ids))
}

// DestroyRelation removes the relation between two endpoints.
func (c Client) DestroyRelation(ctx context.Context, one, other string, force bool) error {
	return c.call(ctx, "Application.DestroyRelation", struct {
		Endpoints [2]string `json:"endpoints"`
		// ID counts only if there are no endpoints.
		ID    int  `json:"relation-id"`
		Force bool `json:"force"`
	}{Endpoints: [2]string{one, other}, Force: force}, nil)
}

// DestroyOffers removes offers by their URLs. It needs the controller's connection.
func (c Client) DestroyOffers(ctx context.Context, urls []string, force bool) ([]error, error) {
	return c.doEach(ctx, "ApplicationOffers.DestroyOffers", struct {
		URLs  []string `json:"offer-urls"`
		Force bool     `json:"force,omitempty"`
	}{urls, force}, len(urls))
}
