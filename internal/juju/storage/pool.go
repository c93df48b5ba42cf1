package storage

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// ProviderKey is the one key of a pool that is not an attribute.
const ProviderKey = "provider"

var poolName = regexp.MustCompile(`^[a-zA-Z]([-a-zA-Z0-9]{0,126}[a-zA-Z0-9])?$`)

// IsValidPool reports whether every release of Juju can make a pool of that name, and use it.
func IsValidPool(name string) bool { return poolName.MatchString(name) }

var storageModes = []string{"", "ReadWriteOnce", "RWO", "ReadOnlyMany", "ROX", "ReadWriteMany", "RWX"}

// CheckPool returns why a provider would refuse some attributes, as far as that can be told without it.
func CheckPool(provider string, attributes map[string]string) error {
	hasSpace := func(tag string) bool { return len(strings.Fields(tag)) > 1 }
	switch {
	case provider == "kubernetes" && attributes["storage-provisioner"] != "" && attributes["storage-class"] == "":
		return errors.New("storage-provisioner needs a storage-class")
	case provider == "kubernetes" && !slices.Contains(storageModes, attributes["storage-mode"]):
		return errors.New("storage-mode must be ReadWriteOnce, ReadOnlyMany or ReadWriteMany")
	case provider == "maas" && slices.ContainsFunc(strings.Split(attributes["tags"], ","), hasSpace):
		return errors.New("a tag cannot contain a space; put commas between tags")
	}
	return nil
}
