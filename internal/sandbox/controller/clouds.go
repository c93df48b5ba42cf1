package controller

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju/juju/caas"
	"github.com/juju/juju/cloud"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/environs"
	envcontext "github.com/juju/juju/environs/context"
	"github.com/juju/juju/storage"
	dummystorage "github.com/juju/juju/storage/provider/dummy"
	"github.com/juju/names/v5"
	"github.com/juju/version/v2"
)

// Cloud is a kind of model. Its value is both the cloud's name and its type.
type Cloud string

// The clouds that the controller has.
const (
	// Machines is Juju's dummy provider, which accepts any request for a machine.
	Machines Cloud = "dummy"
	// Manual cannot create machines.
	Manual Cloud = "manual"
	// Kubernetes has no cluster behind it.
	Kubernetes Cloud = "kubernetes"
)

// addClouds adds the manual and Kubernetes clouds. Juju's providers for them
// would dial a host or a cluster, so they are replaced.
func (c *Controller) addClouds() error {
	dummy, ok := c.suite.Environ.Provider().(environs.CloudEnvironProvider)
	if !ok {
		return errors.New("cannot add clouds: the dummy provider opens no environs")
	}
	registry := environs.GlobalProviderRegistry()
	for kind, provider := range map[Cloud]environs.EnvironProvider{
		Manual:     manualProvider{dummy},
		Kubernetes: clusterProvider{dummy},
	} {
		name := string(kind)
		registry.UnregisterProvider(name)
		if err := registry.RegisterProvider(provider, name); err != nil {
			return fmt.Errorf("cannot register %s provider: %w", name, err)
		}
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

type manualProvider struct{ environs.CloudEnvironProvider }

// Open implements environs.CloudEnvironProvider.
func (p manualProvider) Open(ctx context.Context, args environs.OpenParams) (environs.Environ, error) {
	env, err := p.CloudEnvironProvider.Open(ctx, args)
	if err != nil {
		return nil, err
	}
	networked, ok := env.(environs.NetworkingEnviron)
	if !ok {
		return nil, errors.New("cannot open manual cloud: the dummy provider has no networking")
	}
	return manualEnviron{networked}, nil
}

type manualEnviron struct{ environs.NetworkingEnviron }

// PrecheckInstance refuses every new machine, in the real provider's words.
func (manualEnviron) PrecheckInstance(envcontext.ProviderCallContext, environs.PrecheckInstanceParams) error {
	return errors.New(`use "juju add-machine ssh:[user@]<host>" to provision machines`)
}

type clusterProvider struct{ environs.EnvironProvider }

// Open implements caas.ContainerEnvironProvider.
func (clusterProvider) Open(environs.OpenParams) (caas.Broker, error) { return cluster{}, nil }

// cluster answers what client facades ask of a broker. The rest of the
// interface is for workers, which do not run.
type cluster struct{ caas.Broker }

var clusterVersion = version.Number{Major: 1, Minor: 32}

// Version implements caas.Broker.
func (cluster) Version() (*version.Number, error) {
	v := clusterVersion
	return &v, nil
}

// APIVersion implements caas.Broker.
func (cluster) APIVersion() (string, error) { return clusterVersion.String(), nil }

// Create implements caas.Broker.
func (cluster) Create(envcontext.ProviderCallContext, environs.CreateParams) error { return nil }

// Destroy implements caas.Broker.
func (cluster) Destroy(envcontext.ProviderCallContext) error { return nil }

// ValidateStorageClass implements caas.Broker.
func (cluster) ValidateStorageClass(map[string]any) error { return nil }

// PrecheckInstance refuses placement, as the real broker does.
func (cluster) PrecheckInstance(_ envcontext.ProviderCallContext, args environs.PrecheckInstanceParams) error {
	if args.Placement != "" {
		return fmt.Errorf("placement directive %q not valid", args.Placement)
	}
	return nil
}

// ConstraintsValidator implements caas.Broker.
func (cluster) ConstraintsValidator(envcontext.ProviderCallContext) (constraints.Validator, error) {
	validator := constraints.NewValidator()
	validator.RegisterUnsupported([]string{constraints.Cores, constraints.VirtType, constraints.Container, constraints.InstanceType, constraints.Spaces})
	return validator, nil
}

var clusterStorage = storage.StaticProviderRegistry{Providers: map[storage.ProviderType]storage.Provider{
	storage.ProviderType(Kubernetes): volumeClaims{&dummystorage.StorageProvider{StorageScope: storage.ScopeEnviron, IsDynamic: true, IsReleasable: true}},
}}

// StorageProviderTypes implements storage.ProviderRegistry.
func (cluster) StorageProviderTypes() ([]storage.ProviderType, error) {
	return clusterStorage.StorageProviderTypes()
}

// StorageProvider implements storage.ProviderRegistry.
func (cluster) StorageProvider(t storage.ProviderType) (storage.Provider, error) {
	return clusterStorage.StorageProvider(t)
}

// volumeClaims is Kubernetes storage: each filesystem is backed by a volume.
type volumeClaims struct{ storage.Provider }

// Supports implements storage.Provider.
func (volumeClaims) Supports(kind storage.StorageKind) bool {
	return kind == storage.StorageKindBlock
}
