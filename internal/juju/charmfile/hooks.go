package charmfile

import "github.com/juju-bundler/juju-bundler/internal/juju/charm"

var (
	unitHooks = []string{
		"install", "start", "stop", "remove", "config-changed", "upgrade-charm", "update-status",
		"leader-elected", "leader-deposed", "leader-settings-changed",
		"secret-changed", "secret-expired", "secret-remove", "secret-rotate",
		"collect-metrics", "meter-status-changed", "pre-series-upgrade", "post-series-upgrade",
	}
	relationHooks  = []string{"-relation-created", "-relation-joined", "-relation-changed", "-relation-departed", "-relation-broken"}
	storageHooks   = []string{"-storage-attached", "-storage-detaching"}
	containerHooks = []string{"-pebble-ready", "-pebble-custom-notice", "-pebble-check-failed", "-pebble-check-recovered"}
)

// hookNames returns the names of the files in hooks/ that Juju could run for a charm.
func hookNames(meta *charm.Meta) map[string]bool {
	names := map[string]bool{}
	add := func(prefix string, hooks []string) {
		for _, hook := range hooks {
			names[prefix+hook] = true
		}
	}
	add("", unitHooks)
	for endpoint := range meta.CombinedRelations() {
		add(endpoint, relationHooks)
	}
	for store := range meta.Storage {
		add(store, storageHooks)
	}
	for container := range meta.Containers {
		add(container, containerHooks)
	}
	return names
}
