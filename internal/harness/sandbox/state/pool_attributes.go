package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// checkAttributes is what a provider asks of a pool. None minds an attribute that it does
// not know. Read in Juju's source.
func checkAttributes(p Pool) error {
	switch p.Provider {
	case cinderProvider:
		return p.Attributes.checkText("validating Cinder storage config", "volume-type")
	case kubernetesProvider:
		return checkClusterPool(p.Attributes)
	case lxdProvider:
		return checkLXDPool(p.Attributes)
	case maasProvider:
		return checkMAASPool(p.Attributes)
	}
	return nil
}

// checkText refuses any of the keys that has a value other than text.
func (s Settings) checkText(context string, keys ...string) error {
	for _, key := range s.among(keys) {
		if err := expect[string]("string", s[key]); err != nil {
			return fmt.Errorf("%s: %s: %w", context, key, err)
		}
	}
	return nil
}

func checkClusterPool(attributes Settings) error {
	if err := cmp.Or(
		attributes.checkText("validating storage config", "storage-class", "storage-provisioner"),
		attributes.checkText("validating storage mode", "storage-mode"),
	); err != nil {
		return err
	}
	if attributes.hasAny("storage-provisioner") && !attributes.hasAny("storage-class") {
		return errors.New("storage-class must be specified if storage-provisioner is specified")
	}
	modes := []any{nil, "ReadOnlyMany", "ROX", "ReadWriteMany", "RWX", "ReadWriteOnce", "RWO"}
	if mode := attributes["storage-mode"]; !slices.Contains(modes, mode) {
		return NotSupported.Errorf("storage mode %q not supported", mode)
	}
	return nil
}

// checkLXDPool takes the driver ceph too, which is assumed.
func checkLXDPool(attributes Settings) error {
	const context = "validating LXD storage config"
	if driver := attributes["driver"]; !slices.Contains([]any{nil, "btrfs", "ceph", "dir", "lvm", "zfs"}, driver) {
		return fmt.Errorf("%s: driver: unexpected value %#v", context, driver)
	}
	return attributes.checkText(context, "lxd-pool")
}

// checkMAASPool takes tags as a list, or as text with commas.
func checkMAASPool(attributes Settings) error {
	if _, isList := attributes["tags"].([]any); isList {
		return nil
	}
	text, _ := attributes["tags"].(string)
	for _, tag := range commaList(text) {
		if len(strings.Fields(tag)) > 1 {
			return fmt.Errorf("tags may not contain whitespace: %q", tag)
		}
	}
	return attributes.checkText("validating MAAS storage config", "tags")
}
