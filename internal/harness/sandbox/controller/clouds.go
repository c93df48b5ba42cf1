package controller

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/juju/juju/cloud"
	"github.com/juju/juju/core/arch"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/instance"
	"github.com/juju/juju/core/network"
	"github.com/juju/juju/environs"
	"github.com/juju/juju/environs/config"
	envcontext "github.com/juju/juju/environs/context"
	"github.com/juju/names/v5"
)

// Cloud is a kind of model. Its value is both the cloud's name and its type.
type Cloud string

// The clouds that the controller has.
const (
	// Machines is Juju's dummy provider, which also takes placements as MAAS does.
	Machines Cloud = "dummy"
	// Manual cannot create machines.
	Manual Cloud = "manual"
	// Kubernetes has no cluster behind it.
	Kubernetes Cloud = "kubernetes"
)

// addClouds replaces Juju's providers, and adds the manual and Kubernetes clouds.
// The real providers of those would dial a host or a cluster.
func (c *Controller) addClouds() error {
	dummy, ok := c.suite.Environ.Provider().(dummyProvider)
	if !ok {
		return errors.New("cannot add clouds: the dummy provider opens no environs")
	}
	registry := environs.GlobalProviderRegistry()
	for kind, provider := range map[Cloud]environs.EnvironProvider{
		Machines:   wrappingProvider{dummy, func(env dummyEnviron) environs.Environ { return machinesEnviron{env} }},
		Manual:     wrappingProvider{dummy, func(env dummyEnviron) environs.Environ { return manualEnviron{env} }},
		Kubernetes: clusterProvider{dummy},
	} {
		registry.UnregisterProvider(string(kind))
		if err := registry.RegisterProvider(provider, string(kind)); err != nil {
			return fmt.Errorf("cannot register %s provider: %w", kind, err)
		}
	}
	for _, kind := range []Cloud{Manual, Kubernetes} {
		name := string(kind)
		definition := cloud.Cloud{Name: name, Type: name, AuthTypes: []cloud.AuthType{cloud.EmptyAuthType}}
		if err := c.suite.State.AddCloud(definition, AdminUser); err != nil {
			return fmt.Errorf("cannot add %s cloud: %w", name, err)
		}
		tag := credentialTag(kind)
		if err := c.suite.State.UpdateCloudCredential(tag, cloud.NewEmptyCredential()); err != nil {
			return fmt.Errorf("cannot add %s credential: %w", name, err)
		}
	}
	return nil
}

// credentialTag follows the name that the fixture gives its own credential.
func credentialTag(kind Cloud) names.CloudCredentialTag {
	return names.NewCloudCredentialTag(fmt.Sprintf("%s/%s/cred", kind, AdminUser))
}

type dummyProvider interface {
	environs.CloudEnvironProvider
	config.ConfigSchemaSource
}

// dummyEnviron has the optional methods that client facades look for.
type dummyEnviron interface {
	environs.NetworkingEnviron
	AvailabilityZones(envcontext.ProviderCallContext) (network.AvailabilityZones, error)
	InstanceAvailabilityZoneNames(envcontext.ProviderCallContext, []instance.Id) (map[instance.Id]string, error)
	DeriveAvailabilityZones(envcontext.ProviderCallContext, environs.StartInstanceParams) ([]string, error)
}

// wrappingProvider is the dummy provider, with some methods of its environs replaced.
type wrappingProvider struct {
	dummyProvider
	wrap func(dummyEnviron) environs.Environ
}

// Open implements environs.CloudEnvironProvider.
func (p wrappingProvider) Open(ctx context.Context, args environs.OpenParams) (environs.Environ, error) {
	env, err := p.dummyProvider.Open(ctx, args)
	if err != nil {
		return nil, err
	}
	dummy, ok := env.(dummyEnviron)
	if !ok {
		return nil, errors.New("cannot open cloud: the dummy provider has no networking or no zones")
	}
	return p.wrap(dummy), nil
}

type machinesEnviron struct{ dummyEnviron }

// PrecheckInstance accepts a host's name or a zone as a placement.
func (machinesEnviron) PrecheckInstance(_ envcontext.ProviderCallContext, args environs.PrecheckInstanceParams) error {
	key, _, keyed := strings.Cut(args.Placement, "=")
	if keyed && key != "zone" {
		return fmt.Errorf("unknown placement directive: %s", args.Placement)
	}
	return nil
}

type manualEnviron struct{ environs.NetworkingEnviron }

// PrecheckInstance refuses any placement. Like the real provider it accepts a
// machine that has none, although that machine can never start.
func (e manualEnviron) PrecheckInstance(ctx envcontext.ProviderCallContext, args environs.PrecheckInstanceParams) error {
	if _, err := validateConstraints(ctx, e, args.Constraints); err != nil {
		return err
	}
	if args.Placement != "" {
		return errors.New(`use "juju add-machine ssh:[user@]<host>" to provision machines`)
	}
	return nil
}

// ConstraintsValidator allows only the controller's architecture, as the real provider does.
func (manualEnviron) ConstraintsValidator(envcontext.ProviderCallContext) (constraints.Validator, error) {
	validator := constraints.NewValidator()
	validator.RegisterUnsupported([]string{
		constraints.AllocatePublicIP, constraints.CpuPower, constraints.ImageID,
		constraints.InstanceType, constraints.Tags, constraints.VirtType,
	})
	validator.RegisterVocabulary(constraints.Arch, []string{arch.AMD64})
	return validator, nil
}

func validateConstraints(ctx envcontext.ProviderCallContext, checker environs.ConstraintsChecker, cons constraints.Value) (unsupported []string, err error) {
	validator, err := checker.ConstraintsValidator(ctx)
	if err != nil {
		return nil, err
	}
	return validator.Validate(cons)
}
