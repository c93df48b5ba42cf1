package modelconfig_test

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
)

func TestCheckRefusesWhatJujuWouldAndQuotesNothing(t *testing.T) {
	for _, test := range []struct{ key, good, bad string }{
		{"authorized-keys", "", "ssh-ed25519 AAAA"},
		{"cloudinit-userdata", "postruncmd: [reboot]", "users: [hunter2]"},
		{"cloudinit-userdata", "# Nothing yet.\n", "password: [hunter2"},
		{"container-networking-method", "provider", "bridge"},
		{"default-base", "ubuntu@24.04/stable", "noble"},
		{"default-series", "", "noble"},
		{"egress-subnets", "10.0.0.0/8, 2001:db8::/32", "10.9.0.1"},
		{"max-action-results-age", "336h", "14d"},
		{"container-inherit-properties", "ca-certs, apt-primary", "ca-cert,x"},
		{"egress-subnets", "", "0.0.0.0/0"},
		{"logging-config", "<root>=WARN;unit=DEBUG", "<root>=LOUD"},
		{"mode", "strict,requires-prompts", "lax"},
		{"num-provision-workers", "100", "500"},
		{"ssh-allow", "10.0.0.0/8,::/0", "10.0.0.0/8, ::/0"},
		{"provisioner-harvest-mode", "none", "never"},
		{"resource-tags", "not-juju-x=1", "a=1 juju-x=1"},
	} {
		if err := modelconfig.Check(test.key, test.good); err != nil {
			t.Errorf("%s=%q: %v", test.key, test.good, err)
		}
		if err := modelconfig.Check(test.key, test.bad); err == nil || strings.Contains(err.Error(), test.bad) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s=%q: got the error %v", test.key, test.bad, err)
		}
	}
}

func TestKeyIsFixedOnlyOnItsOwnCloud(t *testing.T) {
	if !modelconfig.IsFixed("network", "azure") || modelconfig.IsFixed("network", "openstack") || !modelconfig.IsFixed("uuid", "openstack") {
		t.Error("network is fixed on Azure alone, and uuid everywhere")
	}
}

func TestCheckRefusesAControllersKeyAndAnEmptyDuration(t *testing.T) {
	for _, key := range []string{"api-port", "audit-log-max-size", "secret-backend", "update-status-hook-interval"} {
		if modelconfig.Check(key, "") == nil {
			t.Errorf("%s is allowed", key)
		}
	}
}
