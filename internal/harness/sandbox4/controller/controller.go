// Package controller bootstraps and runs Juju's controller agent in this
// process. It writes all over the file system, which must be its own.
package controller

import (
	"context"
	"errors"
	"log"
	"time"

	"github.com/juju/juju/cloud"
	jujucmd "github.com/juju/juju/cmd"
	"github.com/juju/juju/cmd/cmd"
	"github.com/juju/juju/cmd/internal/agent/agentconf"
	agentcmd "github.com/juju/juju/cmd/jujuagentd/agent"
	"github.com/juju/juju/core/lease"
	"github.com/juju/juju/core/model"
	"github.com/juju/juju/core/network"
	"github.com/juju/juju/core/user"
	domainnetwork "github.com/juju/juju/domain/network"
	_ "github.com/juju/juju/internal/secrets/provider/all" // Every model needs a secret backend.
	"github.com/juju/juju/internal/services"
	"github.com/juju/juju/internal/upgrades"
	"github.com/juju/juju/internal/uuid"
	"github.com/juju/juju/internal/worker/dbaccessor"
)

const (
	// Address is the controller machine's. Juju will not use 127.0.0.1 for that.
	Address = "10.77.0.1"
	// APIAddress is where the API server can be reached from this process.
	APIAddress = "127.0.0.1:17070"

	apiPort = 17070
	dataDir = "/var/lib/juju"
)

// Config is what a controller is bootstrapped with.
type Config struct {
	// CharmhubURL is the default of every model.
	CharmhubURL string
	// Password is the administrator's.
	Password string
}

// Identity is what a client must know of a controller, and what a proxy needs to pose as it.
type Identity struct {
	UUID, Version, Cloud string
	CACert, Cert, Key    string
}

// Controller is a running agent. A process can have only one.
type Controller struct {
	Identity Identity
	services services.DomainServicesGetter
	leases   lease.Manager
}

// Start returns once the agent has bootstrapped. The process exits if the agent does.
func Start(config Config) (*Controller, error) {
	if err := replaceKubernetes(); err != nil {
		return nil, err
	}
	modelUUID := uuid.MustNewUUID().String()
	identity, err := seed(config, modelUUID)
	if err != nil {
		return nil, err
	}
	if runAgentCommand("bootstrap-state") != 0 {
		return nil, errors.New("bootstrap-state failed")
	}
	started := chooseWorkers()
	go func() {
		log.Fatalf("the controller agent exited with code %d", runAgentCommand("machine", "--machine-id", "0", "--log-to-stderr"))
	}()
	select {
	case c := <-started:
		c.Identity = identity
		return c, c.finishBootstrap(context.Background(), modelUUID)
	case <-time.After(3 * time.Minute):
		return nil, errors.New("the agent's workers did not start")
	}
}

// finishBootstrap adds the other clouds, and reports the controller's address as its machiner would.
func (c *Controller) finishBootstrap(ctx context.Context, modelUUID string) error {
	juju, err := c.Services(ctx, modelUUID)
	if err != nil {
		return err
	}
	for name, cloudType := range map[string]string{"manual": "unmanaged", "kubernetes": cloud.CloudTypeKubernetes} {
		if err := juju.Cloud().CreateCloud(ctx, user.AdminUserName, describeCloud(name, cloudType)); err != nil {
			return err
		}
	}
	machine, err := juju.Machine().GetMachineUUID(ctx, "0")
	if err != nil {
		return err
	}
	return juju.Network().SetMachineNetConfig(ctx, machine, []domainnetwork.NetInterface{Ethernet(0, Address, network.ScopeCloudLocal)})
}

// runAgentCommand does what Juju's own jujuagentd does with these arguments.
func runAgentCommand(args ...string) int {
	ctx, err := cmd.DefaultContext()
	if err != nil {
		log.Print(err)
		return 1
	}
	conf := agentconf.NewAgentConf("")
	preUpgrade := func(model.ModelType) upgrades.PreUpgradeStepsFunc { return upgrades.PreUpgradeSteps }
	newAgent := agentcmd.MachineAgentFactoryFn(conf, dbaccessor.NewTrackedDBWorker, preUpgrade, upgrades.PerformUpgradeSteps, "")
	super := jujucmd.NewSuperCommand(cmd.SuperCommandParams{Name: "jujuagentd"})
	super.Register(agentcmd.NewBootstrapCommand())
	super.Register(agentcmd.NewMachineAgentCommand(ctx, newAgent, conf, conf))
	return cmd.Main(super, ctx, append(args, "--data-dir", dataDir))
}

// Services returns what a model's facades are built on.
func (c *Controller) Services(ctx context.Context, modelUUID string) (services.DomainServices, error) {
	return c.services.ServicesForModel(ctx, model.UUID(modelUUID))
}

// Leadership returns what grants the leadership of a model's applications.
func (c *Controller) Leadership(modelUUID string) (lease.Claimer, error) {
	return c.leases.Claimer(lease.ApplicationLeadershipNamespace, modelUUID)
}
