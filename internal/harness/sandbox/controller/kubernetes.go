package controller

import (
	"fmt"
	"strings"

	"github.com/juju/juju/caas"
	"github.com/juju/juju/core/assumes"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/environs"
	envcontext "github.com/juju/juju/environs/context"
	"github.com/juju/juju/storage"
	dummystorage "github.com/juju/juju/storage/provider/dummy"
	"github.com/juju/version/v2"
)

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

// SupportedFeatures implements environs.SupportedFeatureEnumerator.
func (cluster) SupportedFeatures() (features assumes.FeatureSet, err error) {
	features.Add(assumes.K8sAPIFeature(clusterVersion))
	return features, nil
}

// PrecheckInstance refuses what the real broker does: a placement, a constraint
// that only machines can meet, and a tag that is not a node's label and its value.
func (c cluster) PrecheckInstance(ctx envcontext.ProviderCallContext, args environs.PrecheckInstanceParams) error {
	unsupported, err := validateConstraints(ctx, c, args.Constraints)
	switch {
	case err != nil:
		return err
	case len(unsupported) > 0:
		return fmt.Errorf("constraints %s not supported", strings.Join(unsupported, ","))
	case args.Placement != "":
		return fmt.Errorf("placement directive %q not valid", args.Placement)
	case args.Constraints.Tags == nil:
		return nil
	}
	for _, tag := range *args.Constraints.Tags {
		label, _, _ := strings.Cut(tag, "=")
		if strings.Count(tag, "=") != 1 || strings.TrimSpace(label) == "^" {
			return fmt.Errorf("invalid node affinity constraints: %s", strings.Join(*args.Constraints.Tags, ","))
		}
	}
	return nil
}

// ConstraintsValidator implements caas.Broker.
func (cluster) ConstraintsValidator(envcontext.ProviderCallContext) (constraints.Validator, error) {
	validator := constraints.NewValidator()
	validator.RegisterUnsupported([]string{
		constraints.AllocatePublicIP, constraints.Container, constraints.Cores, constraints.ImageID,
		constraints.InstanceType, constraints.Spaces, constraints.VirtType,
	})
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
