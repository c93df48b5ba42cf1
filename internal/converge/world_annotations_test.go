package converge_test

import (
	"context"
	"maps"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

func (w *world) annotate(values map[string]string) {
	if w.replaces {
		clear(w.annotations)
	}
	maps.Copy(w.annotations, values)
	maps.DeleteFunc(w.annotations, func(_, value string) bool { return value == "" })
}

// withOthers hands write the values, and in a world that replaces them the other
// annotations too, which it reads in a call of its own.
func (c *client) withOthers(values map[string]string, write func(all map[string]string) error) error {
	if !c.w.replaces {
		return write(values)
	}
	c.annotating <- struct{}{}
	defer func() { <-c.annotating }()
	found, err := once(c, "Annotations", func() (map[string]string, error) { return maps.Clone(c.w.annotations), nil })
	if err != nil {
		return err
	}
	for key, value := range values {
		if found[key] != value {
			maps.Copy(found, values)
			return write(found)
		}
	}
	return nil
}

func (c *client) Annotate(_ context.Context, entity apply.Entity, values map[string]string) error {
	if entity != (apply.Entity{}) {
		return errOnlyPlacement
	}
	return c.withOthers(values, func(all map[string]string) error {
		return c.write("Annotate", func() error {
			c.w.annotate(all)
			return nil
		})
	})
}

func (c *client) ClaimLease(_ context.Context, own record.Lease, lapsed []record.Lease) (record.Claim, error) {
	own.Tentative = c.w.replaces
	values, claim := own.Annotation(), record.ClaimMerged
	for _, old := range lapsed {
		values[old.Key()] = ""
	}
	err := c.withOthers(values, func(all map[string]string) error {
		if c.w.replaces {
			claim = record.ClaimReplaced
		}
		for key := range all {
			if _, known := values[key]; record.IsLease(key) && !known {
				claim = record.ClaimWithheld
				return nil
			}
		}
		return c.writeLeases(values, all)
	})
	return claim, err
}

func (c *client) SetLeases(_ context.Context, values map[string]string) error {
	return c.withOthers(values, func(all map[string]string) error { return c.writeLeases(values, all) })
}

// writeLeases sends all, of which only the values are the client's own.
func (c *client) writeLeases(values, all map[string]string) error {
	if c.lease == "" {
		time.Sleep(c.firstLeaseTakes)
	}
	return c.call("SetLeases", 1, func(int) error {
		if c.leasesFail || (c.renewalsFail && values[c.lease] != "") {
			return model.ErrTransient
		}
		if c.ignored("SetLeases") {
			return nil
		}
		written, err := record.Parse(values)
		for _, lease := range written.Leases {
			if values[lease.Key()] != "" {
				c.lease, c.expires = lease.Key(), lease.Expires
			}
		}
		c.w.annotate(all)
		return err
	})
}
