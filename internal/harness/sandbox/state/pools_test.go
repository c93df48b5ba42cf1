package state

import "testing"

func (f fixture) pools(names, providers []string) []Pool {
	f.Helper()
	pools, err := f.ListPools(names, providers)
	f.ok(err)
	return pools
}

func TestProvidersCheckAttributes(t *testing.T) {
	for _, test := range []struct {
		cloud     Cloud
		good, bad Settings
		code      Code
		words     string
	}{
		{Kubernetes, Settings{"storage-class": "a", "storage-provisioner": "b"}, Settings{"storage-provisioner": "b"}, "", "storage-class must be specified"},
		{Kubernetes, Settings{"storage-mode": "RWX", "parameters.n": 1.0}, Settings{"storage-mode": "rwx"}, NotSupported, `storage mode "rwx"`},
		{LXD, Settings{"driver": "zfs"}, Settings{"driver": "tape"}, "", "driver"},
		{MAAS, Settings{"tags": "a, b"}, Settings{"tags": "a b"}, "", "whitespace"},
		{OpenStack, Settings{"volume-type": "1"}, Settings{"volume-type": 1.0}, "", "expected string"},
	} {
		old, revised := newFixture(t, test.cloud), withRules(t, test.cloud, Juju4Rules())
		good, bad := Pool{"fast", old.CloudProvider(), test.good}, Pool{"fast", old.CloudProvider(), test.bad}
		old.refused(old.CreatePool(bad), test.code, test.words)
		old.ok(old.CreatePool(good))
		old.refused(old.UpdatePool(bad), test.code, test.words)
		revised.refused(revised.CreatePool(bad), "", "due to an unknown error")
		revised.ok(revised.CreatePool(good))
	}
}

func TestJuju3Pools(t *testing.T) {
	f := newFixture(t, LXD)
	f.refused(f.CreatePool(Pool{Name: "lxd-zfs", Provider: "lxd"}), AlreadyExists, "cannot overwrite")
	f.ok(f.UpdatePool(Pool{"lxd-zfs", "tmpfs", Settings{"n": 1.0, "type": "x"}}))
	f.equal(f.pools([]string{"lxd-zfs"}, nil), []Pool{{"lxd-zfs", "tmpfs", Settings{"n": 1.0}}})
	f.refused(f.UpdatePool(Pool{Name: "loop"}), NotFound, "loop")
	f.ok(f.CreatePool(Pool{Name: "loop", Provider: "tmpfs"}))
	f.equal(f.pools([]string{"loop"}, nil), []Pool{{"loop", "tmpfs", Settings{}}, {"loop", "loop", nil}})
	f.ok(f.CreatePool(Pool{Name: "no_directive", Provider: "loop"}))
	f.refused(errorOf(f.ListPools(nil, []string{"ebs"})), NotFound, "ebs")
}

func TestJuju4Pools(t *testing.T) {
	f := withRules(t, LXD, Juju4Rules())
	f.refused(f.CreatePool(Pool{Name: "loop", Provider: "tmpfs"}), AlreadyExists, "already exists")
	f.refused(f.CreatePool(Pool{Name: "fast-", Provider: "tmpfs"}), NotValid, "not a valid name")
	f.refused(f.CreatePool(Pool{Name: "fast", Provider: "ebs"}), NotFound, "no storage provider")
	f.ok(f.CreatePool(Pool{"fast", "tmpfs", Settings{"n": 1.0, "type": true}}))
	f.equal(f.Pools["fast"].Attributes, Settings{"n": "1", "type": "true"})
}

func TestJuju3ListsOnlyAClustersOwnPoolsUnlessAsked(t *testing.T) {
	old, revised := newFixture(t, Kubernetes), withRules(t, Kubernetes, Juju4Rules())
	old.equal(len(old.pools([]string{"tmpfs"}, nil)), 0)
	old.equal(len(old.pools([]string{"tmpfs", "kubernetes"}, []string{"tmpfs"})), 2)
	revised.equal(len(revised.pools([]string{"tmpfs"}, nil)), 1)
}
