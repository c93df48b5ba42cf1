package controller

import (
	"context"
	"errors"
	"log"
	_ "unsafe" // For go:linkname.

	"github.com/juju/worker/v5"
	"github.com/juju/worker/v5/dependency"

	"github.com/juju/juju/agent/engine"
	"github.com/juju/juju/cmd/jujuagentd/agent/machine"
	"github.com/juju/juju/cmd/jujuagentd/agent/model"
)

// The agent gets its workers from these variables, which Juju's own tests replace too.

//go:linkname machineWorkers github.com/juju/juju/cmd/jujuagentd/agent.iaasMachineManifolds
var machineWorkers func(machine.ManifoldsConfig) dependency.Manifolds

//go:linkname modelWorkers github.com/juju/juju/cmd/jujuagentd/agent.iaasModelManifolds
var modelWorkers func(model.ManifoldsConfig) dependency.Manifolds

//go:linkname kubernetesWorkers github.com/juju/juju/cmd/jujuagentd/agent.caasModelManifolds
var kubernetesWorkers func(model.ManifoldsConfig) dependency.Manifolds

// hostWorkers look after the machine that the controller is on, and there is none.
var hostWorkers = []string{
	"deployer", "disk-manager", "host-key-reporter", "lxd-container-provisioner", "machine-action-runner", "machiner",
	"proxy-config-updater", "reboot-executor", "ssh-authkeys-updater", "storage-provisioner", "tools-version-checker",
}

// cloudWorkers are those of a model that the agents package stands in for, or
// that would call a cloud or Charmhub unasked. Removal jobs are still Juju's
// own: the simulation runs them, without the worker's ten seconds between tries.
var cloudWorkers = []string{
	"agent-binary-fetcher", "charm-revisioner", "compute-provisioner", "firewaller", "instance-poller", "removal", "storage-provisioner",
}

// clusterWorkers are the same for a Kubernetes model.
var clusterWorkers = []string{
	"caas-application-provisioner", "caas-firewaller", "caas-model-config-manager", "caas-model-operator", "charm-revisioner", "removal", "storage-provisioner",
}

// chooseWorkers drops those workers, and adds one that delivers the agent's
// services once it has bootstrapped.
func chooseWorkers() <-chan *Controller {
	started := make(chan *Controller, 1)
	machineWorkers = func(config machine.ManifoldsConfig) dependency.Manifolds {
		manifolds := without(machine.IAASManifolds(config), hostWorkers)
		manifolds["sandbox"] = engine.Housing{Flags: []string{"is-bootstrap-flag"}}.Decorate(deliver(started))
		return manifolds
	}
	modelWorkers = func(config model.ManifoldsConfig) dependency.Manifolds {
		return without(model.IAASManifolds(config), cloudWorkers)
	}
	kubernetesWorkers = func(config model.ManifoldsConfig) dependency.Manifolds {
		return without(model.CAASManifolds(config), clusterWorkers)
	}
	return started
}

func without(manifolds dependency.Manifolds, names []string) dependency.Manifolds {
	for _, name := range names {
		if _, known := manifolds[name]; !known {
			log.Fatalf("Juju has no worker named %s", name)
		}
		delete(manifolds, name)
	}
	return manifolds
}

func deliver(started chan<- *Controller) dependency.Manifold {
	const services, leases = "domain-services", "lease-manager"
	return dependency.Manifold{
		Inputs: []string{services, leases},
		Start: func(_ context.Context, inputs dependency.Getter) (worker.Worker, error) {
			c := &Controller{}
			if errors.Join(inputs.Get(services, &c.services), inputs.Get(leases, &c.leases)) != nil {
				return nil, dependency.ErrMissing
			}
			started <- c
			return nil, dependency.ErrUninstall
		},
	}
}
