package controller

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/juju/juju/caas"
	"github.com/juju/juju/cloud"
	"github.com/juju/juju/core/assumes"
	"github.com/juju/juju/core/constraints"
	coreerrors "github.com/juju/juju/core/errors"
	"github.com/juju/juju/core/network"
	"github.com/juju/juju/core/semversion"
	"github.com/juju/juju/environs"
	"github.com/juju/juju/environs/config"
	"github.com/juju/juju/internal/storage"
)

// Claims is the storage provider of Kubernetes.
const Claims storage.ProviderType = cloud.CloudTypeKubernetes

var clusterVersion = semversion.Number{Major: 1, Minor: 32}

// replaceKubernetes keeps the provider that Juju has registered, but for its cluster.
func replaceKubernetes() error {
	registered, err := environs.Provider(cloud.CloudTypeKubernetes)
	if err != nil {
		return err
	}
	configurable, ok := registered.(configurableProvider)
	if !ok {
		return errors.New("the Kubernetes provider has no config schema")
	}
	registry := environs.GlobalProviderRegistry()
	registry.UnregisterProvider(cloud.CloudTypeKubernetes)
	return registry.RegisterProvider(clusterProvider{configurable}, cloud.CloudTypeKubernetes)
}

type configurableProvider interface {
	environs.EnvironProvider
	environs.ModelConfigProvider
	environs.ProviderSchema
}

type clusterProvider struct{ configurableProvider }

func (clusterProvider) Open(ctx context.Context, args environs.OpenParams, _ environs.CredentialInvalidator) (caas.Broker, error) {
	c := &cluster{}
	return c, c.SetConfig(ctx, args.Config)
}

// cluster answers what facades ask of a broker. The rest of the interface is for
// workers that do not run.
type cluster struct {
	caas.Broker
	config atomic.Pointer[config.Config]
}

func (c *cluster) Config() *config.Config { return c.config.Load() }

func (c *cluster) SetConfig(_ context.Context, cfg *config.Config) error {
	c.config.Store(cfg)
	return nil
}

func (*cluster) Version() (*semversion.Number, error)  { return new(clusterVersion), nil }
func (*cluster) APIVersion() (string, error)           { return clusterVersion.String(), nil }
func (*cluster) SupportsSpaces() (bool, error)         { return false, nil }
func (*cluster) SupportsSpaceDiscovery() (bool, error) { return false, nil }
func (*cluster) Destroy(context.Context) error         { return nil }

func (*cluster) Subnets(context.Context, []network.Id) ([]network.SubnetInfo, error) {
	return nil, coreerrors.NotSupported
}

func (*cluster) SupportedFeatures() (features assumes.FeatureSet, err error) {
	features.Add(assumes.K8sAPIFeature(clusterVersion))
	return features, nil
}

func (*cluster) PrecheckInstance(_ context.Context, args environs.PrecheckInstanceParams) error {
	if args.Placement != "" {
		return errors.New("a pod takes no placement directive")
	}
	return nil
}

func (*cluster) ConstraintsValidator(context.Context) (constraints.Validator, error) {
	return constraints.NewValidator(), nil
}

func (*cluster) StorageProviderTypes() ([]storage.ProviderType, error) {
	return []storage.ProviderType{Claims}, nil
}

func (*cluster) StorageProvider(providerType storage.ProviderType) (storage.Provider, error) {
	if providerType != Claims {
		return nil, coreerrors.NotFound
	}
	return claims{}, nil
}

func (*cluster) RecommendedPoolForKind(kind storage.StorageKind) *storage.Config {
	if kind != storage.StorageKindFilesystem {
		return nil
	}
	return claims{}.DefaultPools()[0]
}

// claims are filesystems that outlive their pods.
type claims struct{ disks }

func (claims) Supports(kind storage.StorageKind) bool { return kind == storage.StorageKindFilesystem }

func (claims) DefaultPools() []*storage.Config {
	pool, _ := storage.NewConfig(string(Claims), Claims, nil) // Only attributes can be invalid.
	return []*storage.Config{pool}
}
