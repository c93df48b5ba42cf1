package state

import (
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// The clouds that differ from Machines only in their storage.
const (
	// LXD makes filesystems that outlive their machines.
	LXD Cloud = "lxd"
	// OpenStack makes volumes that outlive their machines.
	OpenStack Cloud = "openstack"
)

// A provider makes storage.
type provider struct {
	// hostScoped storage is made by its machine or pod, and dies with it.
	hostScoped bool
	// volumes says that it makes block devices, on which Juju puts any filesystem.
	volumes bool
	// static storage comes with a new machine, and cannot be added to one or taken
	// from it.
	static bool
	// rootDisksOnly says that it makes nothing for a charm.
	rootDisksOnly bool
}

func (p provider) supports(kind string) bool {
	return !p.rootDisksOnly && (p.volumes || kind == charm.FilesystemStorage)
}

// The providers that the clouds bring.
const (
	cinderProvider     = "cinder"
	kubernetesProvider = "kubernetes"
	lxdProvider        = "lxd"
	maasProvider       = "maas"
	machinesProvider   = "modelscoped-block"
	// exoticProvider is in no release of Juju. It stands for one that is newer than a client.
	exoticProvider = "exotic"
)

func (id Identity) providers() map[string]provider {
	providers := map[string]provider{"rootfs": {hostScoped: true}, "tmpfs": {hostScoped: true}}
	if !id.Kubernetes() {
		providers["loop"] = provider{hostScoped: true, volumes: true}
	}
	if id.Cloud == Machines && id.Rules.RevisedProviders {
		providers[exoticProvider] = provider{hostScoped: true, volumes: true}
	}
	providers[id.CloudProvider()] = id.cloudStorage()
	return providers
}

// CloudProvider names the cloud's own provider of storage. Except on MAAS, that
// storage outlives its host. Where IDs do not tell that, a client must go by the
// provider, so the made-up clouds borrow a real one.
func (id Identity) CloudProvider() string {
	switch {
	case id.Cloud == Kubernetes:
		return kubernetesProvider
	case id.Cloud == LXD:
		return lxdProvider
	case id.Cloud == MAAS:
		return maasProvider
	case id.Cloud == OpenStack || id.Rules.PlainStorageIDs:
		return cinderProvider
	}
	return machinesProvider
}

// cloudStorage has MAAS's as static, though its scope is the model. On Juju 4 it serves
// no charm at all, and a pod's filesystem has no volume. Read in Juju's source.
func (id Identity) cloudStorage() provider {
	switch revised := id.Rules.RevisedProviders; {
	case id.Cloud == MAAS:
		return provider{volumes: true, static: true, rootDisksOnly: revised}
	case id.Cloud == LXD, id.Cloud == Kubernetes && revised:
		return provider{}
	}
	return provider{volumes: true}
}

// recommends reports whether Juju 4 prefers the cloud's own pool for a kind of storage.
// Read in Juju's guide to that release, and for Kubernetes and MAAS in its source.
func (id Identity) recommends(kind string) bool {
	return id.Cloud != Machines && id.Cloud != Manual && id.cloudStorage().supports(kind)
}

// cloudSettings is what the cloud adds to a new model's settings. That Juju 4 drops
// those which it could not use is assumed.
func (id Identity) cloudSettings() Settings {
	settings := maps.Clone(cloudDefaults[id.Cloud])
	if !id.cloudStorage().supports(charm.BlockStorage) {
		delete(settings, defaultBlockSource)
	}
	return settings
}
