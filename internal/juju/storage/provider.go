package storage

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
