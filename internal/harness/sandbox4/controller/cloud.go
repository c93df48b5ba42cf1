package controller

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju/juju/cloud"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/network"
	domainnetwork "github.com/juju/juju/domain/network"
	"github.com/juju/juju/environs"
	"github.com/juju/juju/internal/provider/unmanaged"
	"github.com/juju/juju/internal/storage"
)

const (
	cloudName = "sandbox"
	region    = "default"
	// cloudType must be one that Juju's schema lists. The real provider of this one is not built in.
	cloudType = "vsphere"

	// Disks is the cloud's storage provider, and has the name of a real one.
	// Its volumes outlive their machines.
	Disks storage.ProviderType = "cinder"
)

// describeCloud gives an endpoint, because Juju wants one. Nothing dials it.
func describeCloud(name, cloudType string) cloud.Cloud {
	return cloud.Cloud{
		Name: name, Type: cloudType, Endpoint: Address, AuthTypes: cloud.AuthTypes{cloud.EmptyAuthType},
		Regions: []cloud.Region{{Name: region, Endpoint: Address}},
	}
}

func init() { environs.RegisterProvider(cloudType, provider{}) }

// provider is Juju's unmanaged one, except that it accepts any request for a
// machine, and has disks. It starts nothing: the agents package does that.
type provider struct{ unmanaged.UnmanagedProvider }

func (p provider) Open(ctx context.Context, args environs.OpenParams, invalidator environs.CredentialInvalidator) (environs.Environ, error) {
	opened, err := p.UnmanagedProvider.Open(ctx, args, invalidator)
	if err != nil {
		return nil, err
	}
	networked, ok := opened.(environs.NetworkingEnviron)
	if !ok {
		return nil, errors.New("the unmanaged provider has no networking")
	}
	return environ{networked}, nil
}

type environ struct{ environs.NetworkingEnviron }

func (environ) Provider() environs.EnvironProvider { return provider{} }

func (environ) PrecheckInstance(context.Context, environs.PrecheckInstanceParams) error { return nil }

func (environ) ConstraintsValidator(context.Context) (constraints.Validator, error) {
	return constraints.NewValidator(), nil
}

func (e environ) StorageProviderTypes() ([]storage.ProviderType, error) {
	types, err := e.NetworkingEnviron.StorageProviderTypes()
	return append(types, Disks), err
}

func (e environ) StorageProvider(providerType storage.ProviderType) (storage.Provider, error) {
	if providerType == Disks {
		return disks{}, nil
	}
	return e.NetworkingEnviron.StorageProvider(providerType)
}

// disks answers what facades ask of a storage provider. The rest of the
// interface is for a worker that does not run.
type disks struct{ storage.Provider }

func (disks) Supports(kind storage.StorageKind) bool { return kind == storage.StorageKindBlock }
func (disks) Scope() storage.Scope                   { return storage.ScopeEnviron }
func (disks) Dynamic() bool                          { return true }
func (disks) Releasable() bool                       { return true }
func (disks) ValidateConfig(*storage.Config) error   { return nil }

func (disks) DefaultPools() []*storage.Config { return nil }

// Ethernet describes a machine's interface, which is on a /24 or a /64.
func Ethernet(number int, address string, scope network.Scope) domainnetwork.NetInterface {
	name, addressType, mask := fmt.Sprint("eth", number), network.DeriveAddressType(address), "/24"
	if addressType == network.IPv6Address {
		mask = "/64"
	}
	return domainnetwork.NetInterface{
		Name: name, Type: network.EthernetDevice, IsAutoStart: true, IsEnabled: true,
		Addrs: []domainnetwork.NetAddr{{
			InterfaceName: name, AddressValue: address + mask, AddressType: addressType,
			ConfigType: network.ConfigStatic, Origin: network.OriginMachine, Scope: scope,
		}},
	}
}
