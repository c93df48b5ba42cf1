// Package modelconfig knows what Juju asks of a model's config, beyond the keys and types
// that the model itself lists.
package modelconfig

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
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

// checks holds those of Juju's that need nothing but the value. No error quotes
// it, since it may be secret.
var checks = map[string]func(value string) error{
	"authorized-keys":             refused("Juju does not take it here; use juju add-ssh-key"),
	"cloudinit-userdata":          checkUserData,
	ContainerNetworking:           oneOf("fan", "local", "provider"),
	DefaultBase:                   checkBase,
	"default-series":              refused("Juju does not store it; use default-base"),
	"egress-subnets":              checkCIDRs,
	"max-action-results-age":      checkDuration,
	"max-status-history-age":      checkDuration,
	"provisioner-harvest-mode":    oneOf("all", "destroyed", "none", "unknown"),
	ResourceTags:                  checkTags,
	"saas-ingress-allow":          checkCIDRs,
	"ssh-allow":                   checkCIDRs,
	"update-status-hook-interval": checkDuration,
}

// Check returns why Juju would refuse a value, as far as that can be told without it.
func Check(key, value string) error {
	if check := checks[key]; check != nil && value != "" {
		return check(value)
	}
	return nil
}

func refused(why string) func(string) error {
	return func(string) error { return errors.New(why) }
}

func oneOf(words ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(words, value) {
			return fmt.Errorf("choose from %s", strings.Join(words, ", "))
		}
		return nil
	}
}

func checkBase(value string) error {
	if _, err := base.ParseBaseFromString(value); err != nil {
		return errors.New("write a base, such as ubuntu@24.04")
	}
	return nil
}

func checkDuration(value string) error {
	if _, err := time.ParseDuration(value); err != nil {
		return errors.New("write a number and its unit, such as 5m or 336h")
	}
	return nil
}

func checkCIDRs(value string) error {
	for cidr := range strings.SplitSeq(value, ",") {
		if _, err := netip.ParsePrefix(strings.TrimSpace(cidr)); err != nil {
			return errors.New("write CIDRs with commas between them, such as 10.0.0.0/8,192.0.2.7/32")
		}
	}
	return nil
}

func checkTags(value string) error {
	if strings.Contains(" "+value, " juju-") {
		return errors.New(`tags that start with "juju-" are reserved`)
	}
	return nil
}

func checkUserData(value string) error {
	var sections map[string]yaml.Node
	if yaml.Unmarshal([]byte(value), &sections) != nil {
		return errors.New("it is not a YAML mapping")
	}
	for _, name := range []string{"bootcmd", "runcmd", "users"} {
		if _, has := sections[name]; has {
			return fmt.Errorf("it may not contain %s", name)
		}
	}
	return nil
}
