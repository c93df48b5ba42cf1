package storage

import "regexp"

// ProviderKey is the one key of a pool that is not an attribute.
const ProviderKey = "provider"

var poolName = regexp.MustCompile(`^[a-zA-Z]([-a-zA-Z0-9]{0,126}[a-zA-Z0-9])?$`)

// IsValidPool reports whether every release of Juju can make a pool of that name, and use it.
func IsValidPool(name string) bool { return poolName.MatchString(name) }

// ProviderType names what makes the storage of a pool, such as ebs or rootfs.
type ProviderType string

// The providers that need nothing from the cloud.
const (
	Loop   ProviderType = "loop"
	Rootfs ProviderType = "rootfs"
	Tmpfs  ProviderType = "tmpfs"
)

// HasOnlyFilesystems reports whether the provider is known to make no block devices.
func (p ProviderType) HasOnlyFilesystems() bool {
	return p == Rootfs || p == Tmpfs || p == "lxd"
}

// AllowedInContainer reports whether Juju can attach the provider's storage to a container.
func (p ProviderType) AllowedInContainer() bool {
	return p == Loop || p == Rootfs || p == Tmpfs
}
