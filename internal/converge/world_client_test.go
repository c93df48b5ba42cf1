package converge_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

var (
	errOnlyPlacement = errors.New("this world holds no offers, resources or local charms")
	errKilled        = errors.New("the process was killed")
)

// fault strikes one call of a client, counting from 1.
type fault struct {
	at   int
	when moment
	// kills ends the process. Otherwise the client can connect again after outage.
	kills  bool
	outage time.Duration
}

// moment is how much of a call the controller carries out before a fault.
type moment int

const (
	beforeCall moment = iota
	// midCall leaves the controller at work on the rest.
	midCall
	afterCall
)

// client is one process's connection to a world. It implements converge.Model.
type client struct {
	charmstest.Store
	w *world
	// salt varies the time that each call takes. With none, calls take no time.
	salt uint64

	// These are guarded by the world's mutex.
	faults []fault
	calls  int
	seen   map[string]int
	down   *fault
	// lease is the key of the last lease that it wrote, and expires is when that does.
	lease   string
	expires time.Time
	// leasesFail makes the controller refuse its writes of a lease.
	leasesFail bool
	// renewalsFail makes it refuse only those that renew one.
	renewalsFail bool
	// firstLeaseTakes is how long its first write of one is on the way.
	firstLeaseTakes time.Duration
	// ignores, if set, is asked about each write. The controller answers those that it
	// picks with success, and does nothing.
	ignores func(call string) bool

	// annotating holds a value from each read of the annotations to the write that replaces them.
	annotating chan struct{}
}

// latency is anything up to two seconds, and depends only on the salt and the call.
// So changes land in any order that the plan allows, and in the same one each time.
func (c *client) latency(call string) time.Duration {
	if c.salt == 0 {
		return 0
	}
	c.seen[call]++
	hash := fnv.New64a()
	fmt.Fprint(hash, call, c.seen[call])
	r := rand.New(rand.NewPCG(c.salt, hash.Sum64()))
	return time.Duration(1 + r.Int64N(int64(2*time.Second)>>r.IntN(8)))
}

// call sends a call of one or more items, each of which the world serves in turn.
func (c *client) call(name string, items int, serve func(item int) error) error {
	w := c.w
	w.mu.Lock()
	c.calls++
	strikes := slices.IndexFunc(c.faults, func(f fault) bool { return f.at == c.calls })
	if strikes >= 0 && c.down == nil && c.faults[strikes].when == beforeCall {
		c.down = &c.faults[strikes]
	}
	down, latency := c.down != nil, c.latency(name)
	if w.beforeCall != nil && !down {
		w.beforeCall(c)
	}
	itemTakes := w.itemTakes
	w.mu.Unlock()
	if down {
		return model.ErrDisconnected
	}

	reply := make(chan error, 2)
	w.serving.Go(func() {
		time.Sleep(latency)
		var err error
		for i := 0; i < items && err == nil; i++ {
			if strikes >= 0 && c.faults[strikes].when == midCall && i == items/2 {
				w.locked(func() { c.down = &c.faults[strikes] })
				reply <- model.ErrDisconnected
			}
			if strings.HasPrefix(name, "Add") {
				time.Sleep(itemTakes)
			}
			w.locked(func() {
				w.caller = c
				err = serve(i)
				w.caller = nil
				w.requireReadableSecrets()
			})
		}
		reply <- err
	})
	err := <-reply
	w.mu.Lock()
	defer w.mu.Unlock()
	if strikes >= 0 {
		c.down = &c.faults[strikes]
	}
	if c.down != nil {
		return model.ErrDisconnected
	}
	return err
}

// once is a call of one item, which takes effect at once even if its reply is lost.
func once[T any](c *client, name string, serve func() (T, error)) (T, error) {
	results := make(chan T, 1)
	err := c.call(name, 1, func(int) error {
		result, err := serve()
		results <- result
		return err
	})
	if err != nil {
		var nothing T
		return nothing, err
	}
	return <-results, nil
}

// write is a call of one item that changes the model.
func (c *client) write(name string, serve func() error) error {
	return c.call(name, 1, func(int) error {
		c.w.noteWrite(c, 0)
		if c.ignored(name) {
			return nil
		}
		return serve()
	})
}

func (c *client) ignored(call string) bool {
	return c.ignores != nil && c.ignores(call)
}

func (c *client) Reconnect(context.Context) error {
	var down *fault
	c.w.locked(func() { down = c.down })
	if down != nil && down.kills {
		return errKilled
	}
	if down != nil {
		time.Sleep(down.outage)
	}
	c.w.locked(func() { c.down = nil })
	return nil
}

func (c *client) Snapshot(context.Context, model.Needs) (*model.Snapshot, error) {
	return once(c, "Snapshot", func() (*model.Snapshot, error) {
		if c.w.onRead != nil {
			c.w.onRead()
		}
		return c.w.read(), nil
	})
}

func (c *client) Status(context.Context) (*model.Snapshot, error) {
	return once(c, "Status", func() (*model.Snapshot, error) {
		s := c.w.read()
		s.Record, s.Storage = record.Record{}, nil
		return s, nil
	})
}

func (c *client) Record(context.Context) (record.Record, error) {
	return once(c, "Record", func() (record.Record, error) { return record.Parse(c.w.annotations) })
}

func (c *client) Rules() apply.Rules {
	return apply.Rules{
		plan.KindAddMachines: {Model: apply.Whole, Once: true, Urgent: true},
		plan.KindAddUnits:    {Application: apply.Whole, Once: true},
	}
}

func (c *client) Perform(_ context.Context, action plan.Action) error {
	return c.write(fmt.Sprint(action), func() error {
		switch a := action.(type) {
		case plan.Relate:
			c.w.relate(a.Relation)
			return nil
		case plan.Configure:
			c.w.configure(a)
			return nil
		case plan.UpdateSecret:
			return c.w.updateSecret(a)
		case plan.GrantSecret:
			return c.w.grantSecret(a)
		case plan.RevokeSecret:
			c.w.revokeSecret(a)
			return nil
		case plan.Remove:
			return c.w.remove(a)
		}
		return errOnlyPlacement
	})
}

func (c *client) Deploy(_ context.Context, a plan.Deploy, _ map[string]string) error {
	return c.write("Deploy "+a.Application, func() error { return c.w.deploy(a) })
}

func (c *client) AddMachines(_ context.Context, orders []apply.MachineOrder) ([]apply.MachineResult, error) {
	results := make([]apply.MachineResult, len(orders))
	err := c.call("AddMachines", len(orders), func(i int) (err error) {
		c.w.noteWrite(c, i)
		if c.ignored("AddMachines") {
			results[i].ID = c.w.nextID("")
			return nil
		}
		results[i].ID, err = c.w.addMachine(orders[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (c *client) AddUnits(_ context.Context, application string, count int, machines []string) ([]string, error) {
	names := make([]string, count)
	machines = append(slices.Clone(machines), make([]string, count-len(machines))...)
	err := c.call("AddUnits "+application, count, func(i int) (err error) {
		c.w.noteWrite(c, i)
		if c.ignored("AddUnits") {
			names[i] = c.w.nextID(application + "/")
			return nil
		}
		names[i], err = c.w.addUnit(application, machines[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return names, nil
}

func (c *client) FloatsAtRisk(context.Context, string) (map[string]string, error) { return nil, nil }

func (c *client) RestoreFloats(context.Context, string, map[string]string) error {
	return errOnlyPlacement
}

func (c *client) MachinesOf(_ context.Context, units []string) ([]string, error) {
	return once(c, "MachinesOf", func() (machines []string, err error) {
		for _, name := range units {
			u := c.w.Unit(name)
			if u == nil {
				return nil, fmt.Errorf("unit %s not found", name)
			}
			machines = append(machines, u.Machine)
		}
		return machines, nil
	})
}

func (c *client) ReadOnlyStore(string) charms.Store { return c.Store }

func (c *client) DownloadBundle(context.Context, charms.Query) ([]byte, error) {
	return nil, errOnlyPlacement
}

func (c *client) DownloadResource(context.Context, string, string, io.Writer) error {
	return errOnlyPlacement
}

func (c *client) Upload(context.Context, plan.Upload) (string, error) { return "", errOnlyPlacement }

func (c *client) AddResources(context.Context, plan.AddResources) (map[string]string, error) {
	return nil, errOnlyPlacement
}

func (c *client) RetryHook(context.Context, string) error { return errOnlyPlacement }

func (c *client) RetriesHooks(context.Context) (bool, error) { return false, nil }
