package state

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Cloud is a kind of model. Its value is the cloud's name, and as a rule its type.
type Cloud string

// The clouds that the controller has.
const (
	// Machines has the name of Juju's test provider, and takes a hostname or any zone
	// as a placement.
	Machines Cloud = "dummy"
	// MAAS hands out physical hosts, whose disks stay with them.
	MAAS Cloud = "maas"
	// Manual cannot create machines.
	Manual Cloud = "manual"
	// Kubernetes has pods, and no machines.
	Kubernetes Cloud = "kubernetes"
)

// checkConstraints refuses a value that the cloud does not know. One that it
// knows and does not support is only ignored. Assumed.
func (c Cloud) checkConstraints(cons value.Constraints) error {
	if err := cons.Validate(); err != nil {
		return err
	}
	if arch := cons.Architecture(); c == Manual && arch != "" && arch != value.DefaultArchitecture {
		return fmt.Errorf("invalid constraint value: arch=%s\nvalid values are: %s", arch, value.DefaultArchitecture)
	}
	return nil
}

// precheck refuses an instance that the cloud could never start. A manual cloud
// accepts one with no placement, though it cannot start that either. Read in
// Juju's source.
func (s *State) precheck(cons value.Constraints, placement string) error {
	key, _, keyed := strings.Cut(placement, "=")
	switch {
	case s.Cloud == Kubernetes:
		return precheckPod(cons, placement)
	case s.Cloud == MAAS:
		return s.checkMAASPlacement(placement)
	case s.Cloud == Manual && placement != "":
		return errors.New(`use "juju add-machine ssh:[user@]<host>" to provision machines`)
	case keyed && key != "zone":
		return fmt.Errorf("unknown placement directive: %s", placement)
	}
	return nil
}

// Features holds what a charm may assume of the model.
func (s *State) Features() charm.Features {
	features := charm.Features{"juju": &s.Version}
	if s.Kubernetes() {
		features["k8s-api"] = &clusterVersion
	}
	return features
}

// checkAssumes refuses a charm that needs what the model lacks.
func (s *State) checkAssumes(ch *Charm) error {
	if err := ch.Meta.Assumes.Check(s.Features()); err != nil {
		return NotSupported.Errorf("Charm feature requirements cannot be met:\n  - %v", err)
	}
	return nil
}
