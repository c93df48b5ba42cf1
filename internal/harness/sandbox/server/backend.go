package server

import (
	"context"
	"crypto/tls"
	"time"

	"github.com/juju/juju/api/base"
	corebase "github.com/juju/juju/core/base"
	"github.com/juju/juju/core/permission"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/juju4"
)

// A backend is the controller behind a server: Juju 3.6 or Juju 4.
type backend interface {
	Addr() string
	UUID() string
	Version() string
	// Cloud names the one whose machines are simulated.
	Cloud() string
	CACert() string
	Certificate() tls.Certificate
	ClientTLS() *tls.Config

	AddModel(name string, kind controller.Cloud, config map[string]string) (base.ModelInfo, error)
	AddUser(name, password string) (string, error)
	Grant(user, modelUUID string, access permission.Access) error
	AddPool(modelUUID, name string) error
	Stop()

	simulate(modelUUID string, charms agents.Charms) (simulation, error)
}

// A simulation stands in for one model's cloud and agents. The methods are
// described in the agents package.
type simulation interface {
	Wake()
	Settle(ctx context.Context) error
	Pause(ctx context.Context) error
	Resume()
	SetLag(lag time.Duration)
	Close()

	AddMachine(base corebase.Base, inst agents.Instance) (string, error)
	AddSpace(name string) error
	SkipMachinesTo(id int) error
	SkipUnits(application string, n int) error
	Strand(application string) (string, error)
	FailMachine(ctx context.Context, id, message string) error
	LoseMachine(ctx context.Context, id string) error
	SetCondition(ctx context.Context, target string, c agents.Condition) error
	Age(ctx context.Context, age time.Duration) error
}

// startBackend starts Juju 4 if its program is installed beside this one.
func startBackend(charmhubURL string) (backend, error) {
	if juju4.Installed() {
		c, err := juju4.Start(charmhubURL)
		return backend4{c}, err
	}
	c, err := controller.Start(charmhubURL)
	return backend3{c}, err
}

type backend3 struct{ *controller.Controller }

func (b backend3) simulate(modelUUID string, charms agents.Charms) (simulation, error) {
	return agents.Simulate(b.Controller, charms, modelUUID)
}

type backend4 struct{ *juju4.Controller }

// simulate needs no charms, since Juju 4's own worker downloads them.
func (b backend4) simulate(modelUUID string, _ agents.Charms) (simulation, error) {
	return b.Simulate(modelUUID)
}
