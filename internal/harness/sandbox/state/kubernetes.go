package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

var clusterVersion = value.Version{Major: 1, Minor: 32}

// checkForKubernetes refuses a deployment that a cluster could not run. A refresh or
// a later setting is not checked so. Juju 4 refuses only block storage and placements.
// Read in Juju's source.
func (s *State) checkForKubernetes(ch *Charm, d Deployment) error {
	for _, store := range Sorted(ch.Meta.Storage) {
		if store.Type == charm.BlockStorage {
			return fmt.Errorf("block storage %q is not supported for container charms", store.Name)
		}
	}
	service := d.Settings.Strings["kubernetes-service-type"]
	if !slices.Contains([]string{"", "cluster", "loadbalancer", "external", "omit"}, service) && !s.Rules.NoClusterSettings {
		return NotValid.Errorf("service type %q not valid", service)
	}
	if len(d.Placements) > 0 {
		return NotValid.Errorf("placement directives on k8s models not valid")
	}
	if s.Rules.NoClusterSettings {
		return nil
	}
	return cmp.Or(s.checkOperatorStorage(ch), s.checkWorkloadStorage(d.Storage), checkClusterVersion(ch))
}

// checkOperatorStorage applies to a pod-spec charm that may be too old to keep its
// state in the controller. Read in Juju's source.
func (s *State) checkOperatorStorage(ch *Charm) error {
	least, _ := value.ParseVersion(ch.Meta.MinJujuVersion) // With none it is zero.
	class := s.Setting(operatorStorage)
	switch {
	case ch.formatV2() || least.Compare(value.Version{Major: 2, Minor: 8}) >= 0:
		return nil
	case class == "":
		return errors.New("deploying this Kubernetes application requires a suitable storage class")
	case s.HasPool(class) && s.providerName(class) != kubernetesProvider:
		return fmt.Errorf("the %q storage pool requires a provider type of %q, not %q", class, kubernetesProvider, s.providerName(class))
	}
	return nil
}

// checkWorkloadStorage looks only at the directives that were given, so a store with
// none passes. Read in Juju's source.
func (s *State) checkWorkloadStorage(given map[string]value.Storage) error {
	for _, name := range sortedKeys(given) {
		if given[name].Pool == "" && s.Setting(workloadStorage) == "" {
			return fmt.Errorf("storage pool for %q must be specified since there's no model default storage class", name)
		}
	}
	return nil
}

// checkMedium refuses a pool whose medium Kubernetes does not have. Read in Juju's source.
func (s *State) checkMedium(pool string) error {
	medium, stated := s.Pools[pool].Attributes["storage-medium"]
	if s.Kubernetes() && stated && medium != "Memory" && medium != "HugePages" {
		return NotValid.Errorf("invalid storage config: storage medium %q not valid", medium)
	}
	return nil
}

func checkClusterVersion(ch *Charm) error {
	text := valueOf(ch.Meta.Deployment).MinVersion
	if text == "" {
		return nil
	}
	least, err := value.ParseLooseVersion(text)
	if err == nil && least.Compare(clusterVersion) > 0 {
		return NotValid.Errorf("charm requires a minimum k8s version of %s but the cluster only runs version %s", least, clusterVersion)
	}
	return err
}

// precheckPod refuses the constraints that other clouds would ignore. Read in Juju's source.
func precheckPod(cons value.Constraints, placement string) error {
	unsupported := value.Constraints{
		AllocatePublicIP: cons.AllocatePublicIP, Container: cons.Container, Cores: cons.Cores, ImageID: cons.ImageID,
		InstanceType: cons.InstanceType, Spaces: cons.Spaces, VirtType: cons.VirtType,
	}
	var keys []string
	for word := range strings.FieldsSeq(unsupported.String()) {
		key, _, _ := strings.Cut(word, "=")
		keys = append(keys, key)
	}
	if len(keys) > 0 {
		return fmt.Errorf("constraints %s not supported", strings.Join(keys, ","))
	}
	if placement != "" {
		return NotValid.Errorf("placement directive %q not valid", placement)
	}
	for _, tag := range valueOf(cons.Tags) {
		label, _, _ := strings.Cut(tag, "=")
		if strings.Count(tag, "=") != 1 || strings.TrimSpace(label) == "^" {
			return fmt.Errorf("invalid node affinity constraints: %s", strings.Join(*cons.Tags, ","))
		}
	}
	return nil
}

// checkPodChange refuses a charm whose pods would differ in what a cluster cannot
// change. Even a new description counts. Seen on Juju for storage and devices, and
// read in its source for the deployment.
func checkPodChange(old, meta *charm.Meta) error {
	var what string
	switch {
	case !reflect.DeepEqual(old.Deployment, meta.Deployment):
		what = "deployment info for services"
	case !sameStores(old, meta):
		what = "storage on a statefulset"
	case !maps.Equal(old.Devices, meta.Devices):
		what = "node selectors (configured from charm devices)"
	default:
		return nil
	}
	return NotSupported.Errorf("Juju on containers does not support updating %s.\n"+
		"You'll need to deploy a new charm rather than upgrading if you need this change.", what)
}

func sameStores(old, meta *charm.Meta) bool {
	return maps.EqualFunc(old.Storage, meta.Storage, func(a, b charm.Storage) bool { return reflect.DeepEqual(a, b) })
}

// checkDeploymentChange holds on any cloud. Read in Juju's source.
func checkDeploymentChange(old, deployment *charm.Deployment) error {
	switch {
	case (old == nil) != (deployment == nil):
		return errors.New("cannot change a charm's deployment info")
	case valueOf(old).Type != valueOf(deployment).Type:
		return errors.New("cannot change a charm's deployment type")
	case valueOf(old).Mode != valueOf(deployment).Mode:
		return errors.New("cannot change a charm's deployment mode")
	}
	return nil
}

// checkMoveToSidecar lets a pod-spec charm give way to a sidecar charm only while the
// application has no pods, and wants none. Read in Juju's source.
func checkMoveToSidecar(app *Application, ch *Charm) error {
	if slices.Contains(app.Charm.Meta.Series, "kubernetes") && ch.sidecar() && len(app.Units)+app.Scale > 0 {
		return errors.New("application should not have units")
	}
	return nil
}

// CheckScalable refuses any scale, even the present one, for a charm that decides
// its own number of pods. Read in Juju's source.
func (a *Application) CheckScalable() error {
	switch deployment := valueOf(a.Charm.Meta.Deployment); {
	case deployment.Mode == "operator":
		return NotSupported.Errorf("scale an %q application not supported", deployment.Mode)
	case deployment.Type == "daemon":
		return NotSupported.Errorf("scale a %q application not supported", deployment.Type)
	}
	return nil
}
