package state

import (
	"maps"
	"slices"
)

// This file says which settings a model has, and what they are at first.

// The settings that have rules of their own.
const (
	agentStream      = "agent-stream"
	agentVersion     = "agent-version"
	aptMirror        = "apt-mirror"
	authorizedKeys   = "authorized-keys"
	charmhubURL      = "charmhub-url"
	defaultBase      = "default-base"
	defaultSeries    = "default-series"
	defaultSpace     = "default-space"
	loggingConfig    = "logging-config"
	lxdProject       = "project"
	networkingMethod = "container-networking-method"
	resourceTags     = "resource-tags"
	secretBackend    = "secret-backend"
)

// The settings that name a pool or, on Kubernetes, perhaps a storage class.
const (
	defaultBlockSource      = "storage-default-block-source"
	defaultFilesystemSource = "storage-default-filesystem-source"
	operatorStorage         = "operator-storage"
	workloadStorage         = "workload-storage"
)

// jujuDefaults holds the defaults of 3.6 that are not empty text. Each gives its setting
// a type. Seen on Juju. That of charmhub-url is left out, so that no model can reach
// the real Charmhub.
var jujuDefaults = Settings{
	"automatically-retry-hooks": true,
	"enable-os-refresh-update":  true,
	"enable-os-upgrade":         true,
	"ssl-hostname-verification": true,
	"transmit-vendor-metrics":   true,

	"container-image-metadata-defaults-disabled": false,

	"development":                      false,
	"disable-network-management":       false,
	"disable-telemetry":                false,
	"ignore-machine-addresses":         false,
	"image-metadata-defaults-disabled": false,
	"logforward-enabled":               false,
	"proxy-ssh":                        false,
	"test-mode":                        false,

	"net-bond-reconfigure-delay":      int64(17),
	"num-container-provision-workers": int64(4),
	"num-provision-workers":           int64(16),

	agentStream:                   "released",
	"container-image-stream":      "released",
	"firewall-mode":               "instance",
	"image-stream":                "released",
	"juju-no-proxy":               "127.0.0.1,localhost,::1",
	"lxd-snap-channel":            "5.0/stable",
	"max-action-results-age":      "336h",
	"max-action-results-size":     "5G",
	"max-status-history-age":      "336h",
	"max-status-history-size":     "5G",
	"mode":                        "requires-prompts",
	"no-proxy":                    "127.0.0.1,localhost,::1",
	"provisioner-harvest-mode":    "destroyed",
	"saas-ingress-allow":          "0.0.0.0/0,::/0",
	secretBackend:                 "auto",
	"ssh-allow":                   "0.0.0.0/0,::/0",
	"update-status-hook-interval": "5m",
}

// emptySettings have empty text as their default. Two never read back as that, and so
// always seem to be the model's own: logging-config and resource-tags. Read in Juju's
// source, and seen on Juju.
var emptySettings = []string{
	"agent-metadata-url", "apt-ftp-proxy", "apt-http-proxy", "apt-https-proxy", aptMirror, "apt-no-proxy",
	"backup-dir", "cloudinit-userdata", "container-image-metadata-url", "container-inherit-properties",
	networkingMethod, defaultBase, defaultSpace, "egress-subnets", "fan-config",
	"ftp-proxy", "http-proxy", "https-proxy", "image-metadata-url",
	"juju-ftp-proxy", "juju-http-proxy", "juju-https-proxy", loggingConfig, "logging-output", resourceTags,
	"snap-http-proxy", "snap-https-proxy", "snap-store-assertions", "snap-store-proxy", "snap-store-proxy-url",
}

// settingsWithoutDefaults are text, and a model lacks each until it is set. Read in Juju's source.
var settingsWithoutDefaults = []string{
	agentVersion, authorizedKeys, charmhubURL, "extra-info", "name", defaultBlockSource, defaultFilesystemSource,
	"syslog-ca-cert", "syslog-client-cert", "syslog-client-key", "syslog-host", "type", "uuid",
}

// retiredSettings are unknown to Juju 4. Read in its source, except for the last two,
// which are assumed.
var retiredSettings = []string{
	authorizedKeys, "fan-config", "logforward-enabled", "logging-output", "max-status-history-age", "max-status-history-size",
	secretBackend, "syslog-ca-cert", "syslog-client-cert", "syslog-client-key", "syslog-host",
	operatorStorage, "provisioner-harvest-mode",
}

// providerDefaults holds the settings that only one type of cloud has. Read in Juju's source.
var providerDefaults = map[Cloud]Settings{
	LXD:        {lxdProject: "default"},
	Kubernetes: {operatorStorage: "", workloadStorage: ""},
	OpenStack: {
		"external-network": "", "network": "", "policy-target-group": "",
		"use-default-secgroup": false, "use-openstack-gbp": false,
	},
}

// controllerDefaults holds what the controller has for each model on a cloud. Seen on Juju.
var controllerDefaults = map[Cloud]Settings{
	Kubernetes: {operatorStorage: "sandbox", workloadStorage: "sandbox"},
}

// cloudDefaults is what a cloud adds to a new model's settings. Seen on Juju for
// Kubernetes, assumed for LXD, and read in its source for the others.
var cloudDefaults = map[Cloud]Settings{
	LXD:        {defaultFilesystemSource: lxdProvider},
	OpenStack:  {defaultBlockSource: cinderProvider},
	MAAS:       {defaultBlockSource: maasProvider},
	Kubernetes: {defaultBlockSource: kubernetesProvider, defaultFilesystemSource: kubernetesProvider},
}

// controllerSettings are some of the keys that belong to a controller. Assumed.
var controllerSettings = []string{
	"api-port", "audit-log-max-size", "auditing-enabled", "ca-cert", "caas-image-repo", "controller-name",
	"controller-uuid", "features", "identity-url", "juju-mgmt-space", "max-debug-log-duration", "public-dns-address",
}

// lacks reports whether the release is without one of the settings of 3.6.
func (id Identity) lacks(key string) bool {
	switch key {
	case "ssh-allow", "saas-ingress-allow":
		return id.Rules.NoAllowLists
	case "image-metadata-defaults-disabled", "container-image-metadata-defaults-disabled":
		return id.Rules.NoMetadataSwitches
	}
	return id.Rules.FewerSettings && slices.Contains(retiredSettings, key)
}

// known keeps those of some settings that the release has.
func (id Identity) known(settings Settings) Settings {
	kept := maps.Clone(settings)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return id.lacks(key) })
	return kept
}

// defaults holds the settings whose source is Juju itself. On Juju 4 the cloud's
// choice of pools is among them. Read in its source.
func (id Identity) defaults() Settings {
	defaults := maps.Clone(jujuDefaults)
	for _, key := range emptySettings {
		defaults[key] = ""
	}
	maps.Copy(defaults, providerDefaults[id.Cloud])
	if id.Rules.RevisedChecks {
		maps.Copy(defaults, id.cloudSettings())
	}
	return id.known(defaults)
}

// inherited holds what a setting goes back to when it is reset.
func (id Identity) inherited() Settings {
	inherited := id.defaults()
	maps.Copy(inherited, id.known(controllerDefaults[id.Cloud]))
	return inherited
}

// examples holds a value of the right type for each setting that the model knows.
func (id Identity) examples() Settings {
	examples := Settings{}
	for _, key := range settingsWithoutDefaults {
		examples[key] = ""
	}
	maps.Copy(examples, id.defaults())
	return id.known(examples)
}

// chosenNetworking is what Juju 3 makes of an empty container-networking-method in a new
// model. Seen on Juju for a manual cloud and Kubernetes. The rest is assumed, and so
// is that Juju 4 leaves it empty.
func (id Identity) chosenNetworking() string {
	switch {
	case id.Kubernetes() || id.Rules.RevisedChecks:
		return ""
	case id.Cloud == MAAS:
		return "provider"
	}
	return "local"
}
