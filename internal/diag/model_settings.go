package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var modelSettingReasons = []Reason{
	SettingWithoutValue{}, SettingNotText{}, InvalidPoolName{}, PoolWithoutProvider{}, ReservedPoolAttribute{},
	MisspeltModelConfig{}, UnknownModelConfig{}, FixedSetting{}, WrongModelConfigType{}, RefusedModelConfig{}, MirrorCleared{}, MixedProxies{},
	UnknownDefaultPool{}, UnknownPoolProvider{}, RefusedPool{}, PoolIsProvider{}, PoolNotUpdatable{}, PoolsNotListed{},
	SettingOfOtherDeployment{},
}

// SettingWithoutValue is a null in the bundle's own model-config or storage-pools.
type SettingWithoutValue struct {
	IsReason
	Value BundleValue
}

// SettingNotText is a list or a mapping there.
type SettingNotText struct {
	IsReason
	Value BundleValue
	Got   YAMLShape
}

// InvalidPoolName is a storage pool under a name that it cannot have.
type InvalidPoolName struct {
	IsReason
	Pool string
}

// PoolWithoutProvider is a storage pool that does not say what makes its storage.
type PoolWithoutProvider struct {
	IsReason
	Pool string
}

// ReservedPoolAttribute is one that Juju would drop.
type ReservedPoolAttribute struct {
	IsReason
	Setting object.Setting
}

// MisspeltModelConfig is a key that the model lacks, and that is like one of its own.
type MisspeltModelConfig struct {
	IsReason
	Key, Nearest string
}

// UnknownModelConfig is a key that is like none of the model's.
type UnknownModelConfig struct {
	IsReason
	Key string
}

// FixedSetting is another value for one that cannot be changed.
type FixedSetting struct {
	IsReason
	Setting object.Setting
	// Live is masked if it is secret.
	Live string
}

// WrongModelConfigType is a value that is not of its key's type.
type WrongModelConfigType struct {
	IsReason
	Key, Type string
}

// RefusedModelConfig is a value of the right type that Juju would refuse.
type RefusedModelConfig struct {
	IsReason
	Key, Cause string
}

// MirrorCleared is an empty apt-mirror for a model that has one.
type MirrorCleared struct{ IsReason }

// MixedProxies are two keys that Juju does not allow together.
type MixedProxies struct {
	IsReason
	Legacy, Juju string
}

// UnknownDefaultPool is a key of the config that names a pool of neither the model nor the bundle.
type UnknownDefaultPool struct {
	IsReason
	Key  string
	Pool Unknown
}

// UnknownPoolProvider is a new pool of a provider that the model lacks.
type UnknownPoolProvider struct {
	IsReason
	Pool     string
	Provider Unknown
}

// RefusedPool has attributes that its provider would refuse.
type RefusedPool struct {
	IsReason
	Pool, Cause string
}

// PoolIsProvider is a change to the pool that stands for a provider.
type PoolIsProvider struct {
	IsReason
	Pool string
}

// PoolNotUpdatable is a change to a live pool on a controller that cannot make one.
type PoolNotUpdatable struct {
	IsReason
	Pool string
}

// PoolsNotListed is a storage-pools section on a controller that does not list the model's.
type PoolsNotListed struct{ IsReason }

// SettingOfOtherDeployment is a setting that another recorded deployment states otherwise.
type SettingOfOtherDeployment struct {
	IsReason
	Setting    object.Setting
	Deployment string
	// Masked says that the record lacks that value, and that the model's is not this bundle's.
	Masked bool
}
