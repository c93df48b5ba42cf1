// Package modelconfig knows what Juju asks of a model's config, beyond the keys and types
// that the model itself lists.
package modelconfig

import (
	"slices"
)

// The keys that bear on a deploy.
const (
	APTMirror               = "apt-mirror"
	CharmhubURL             = "charmhub-url"
	ContainerNetworking     = "container-networking-method"
	DefaultBase             = "default-base"
	DefaultBlockSource      = "storage-default-block-source"
	DefaultFilesystemSource = "storage-default-filesystem-source"
	DefaultSpace            = "default-space"
	LoggingConfig           = "logging-config"
	OperatorStorage         = "operator-storage"
	ResourceTags            = "resource-tags"
	RetryHooks              = "automatically-retry-hooks"
	Type                    = "type"
	UserData                = "cloudinit-userdata"
	WorkloadStorage         = "workload-storage"
)

// DefaultLogging is what Juju stores in place of an empty LoggingConfig.
const DefaultLogging = "<root>=INFO"

// Unlisted are the keys that a model does not list until they are set.
var Unlisted = []string{
	"extra-info", DefaultBlockSource, DefaultFilesystemSource,
	"syslog-ca-cert", "syslog-client-cert", "syslog-client-key", "syslog-host",
}

// A model may have proxies of one of these kinds, and not of both.
var (
	LegacyProxies = []string{"ftp-proxy", "http-proxy", "https-proxy"}
	JujuProxies   = []string{"juju-ftp-proxy", "juju-http-proxy", "juju-https-proxy"}
)

var (
	fixed = []string{"agent-version", CharmhubURL, "firewall-mode", "name", Type, "uuid"}
	// fixedByCloud is keyed by the model's Type. Juju lets an LXD project change while the
	// model is empty, but the profile that the model was made with stays in the old one.
	fixedByCloud = map[string][]string{
		"azure": {"load-balancer-sku-name", "network", "resource-group-name"},
		"ec2":   {"vpc-id", "vpc-id-force"},
		"lxd":   {"project"},
	}
)

// IsFixed reports whether a key keeps the value that its model was made with.
func IsFixed(key, cloudType string) bool {
	return slices.Contains(fixed, key) || slices.Contains(fixedByCloud[cloudType], key)
}
