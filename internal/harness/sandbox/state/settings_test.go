package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func TestDeployAddsAnArchitectureThatSetConstraintsDrops(t *testing.T) {
	f := newFixture(t, Machines)
	d := f.deployment("a", "")
	d.Constraints = f.constraints("mem=4G")
	app := f.deployed(d)
	f.equal(app.Constraints.String(), "arch=amd64 mem=4096M")
	f.refused(f.SetConstraints(app, f.constraints("arch=arm64")), NotSupported, "changing architecture")
	f.ok(f.SetConstraints(app, f.constraints("cores=2")))
	f.equal(app.Constraints.String(), "cores=2")
	f.equal(f.app("log", subordinate).Constraints.String(), "")
}

func TestStringsAreReadByTheOptionsType(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", "")
	want := Settings{"port": int64(9007199254740993), "ratio": 3.0, "debug": true, "title": ""}
	f.ok(f.Configure(app, Input{Strings: map[string]string{"port": "9007199254740993", "ratio": "3", "debug": "true", "title": ""}}))
	f.equal(app.Options, want)
	f.refused(f.Configure(app, Input{Strings: map[string]string{"port": "1", "titel": "x"}}), "", `unknown option "titel"`)
	f.refused(f.Configure(app, Input{Strings: map[string]string{"debug": "yes"}}), "", "expected boolean")
	f.equal(app.Options, want)
}

func TestAnEmptyStringResetsBesideOptionsInYAML(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", "")
	f.ok(f.Configure(app, Input{Strings: map[string]string{"title": "Mine"}}))
	f.ok(f.Configure(app, Input{Strings: map[string]string{"title": "", "port": "2"}, YAML: Settings{"port": 1}}))
	f.equal(app.Options, Settings{"port": int64(2)})
}

func TestTrustAndKubernetesSettingsAreNotTheCharms(t *testing.T) {
	in := Input{Strings: map[string]string{"trust": "true", "kubernetes-service-annotations": "zone=b rack=a"}}
	f := newFixture(t, Kubernetes)
	app := f.app("a", "")
	f.ok(f.Configure(app, in))
	f.equal(app.Config, Settings{"trust": true, "kubernetes-service-annotations": map[string]string{"zone": "b", "rack": "a"}})
	f.ok(f.Unconfigure(app, []string{"trust", "kubernetes-service-annotations"}))
	f.equal(len(app.Config)+len(app.Options), 0)

	f = newFixture(t, Machines)
	f.refused(f.Configure(f.app("a", ""), in), "", "unknown option")
}

func TestExposeMerges(t *testing.T) {
	f := newFixture(t, Machines)
	app := f.app("a", providesSQL)
	narrow := Exposure{CIDRs: []string{"10.0.0.0/8"}}
	f.ok(f.Expose(app, map[string]Exposure{"sql": narrow}))
	f.ok(f.Expose(app, nil))
	f.equal(app.Exposed, map[string]Exposure{"": Everywhere(), "sql": narrow})
	f.refused(f.Expose(app, map[string]Exposure{"http": {}}), NotFound, "http")
	f.ok(app.Unexpose([]string{""}))
	f.equal(app.Exposed, map[string]Exposure{"sql": narrow})
}

func TestANewDefaultSpaceMovesOnlyTheEndpointsThatAreNamed(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.AddSpace("oam", "192.0.2.0/24"))
	f.ok(f.AddSpace("data", "198.51.100.0/24"))
	f.ok(f.SetConfig(Settings{"default-space": "oam"}))
	app := f.app("a", providesSQL+", extra-bindings: {admin: null}")
	f.ok(f.MergeBindings(app, map[string]string{"": "data", "sql": "data"}, false))
	f.equal(app.Bindings, map[string]string{"": "data", "sql": "data", "admin": "oam"})
}

func TestBindingNeedsAnAddressOnEveryMachine(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.AddSpace("data", "192.0.2.0/24"))
	app := f.app("a", providesSQL)
	f.unit(app, nil)
	changes := map[string]string{"sql": "data"}
	f.refused(f.MergeBindings(app, changes, false), "", "lack an address")
	f.ok(f.MergeBindings(app, changes, true))
	f.ok(f.MergeBindings(app, changes, false))
}

func TestAnnotationsMerge(t *testing.T) {
	f := newFixture(t, Machines)
	m := f.machine(MachineTemplate{})
	annotate := func(changes Annotations) error { return f.Annotate(value.MachineKind, m.ID, changes) }
	f.ok(annotate(Annotations{"kept": "1", "gone": "2"}))
	f.ok(annotate(Annotations{"gone": "", "new": "3"}))
	f.refused(annotate(Annotations{"a.b": "4", "kept": ""}), "", `invalid key "a.b"`)
	f.equal(m.Annotations, Annotations{"kept": "1", "new": "3"})
	f.RemoveMachine(m)
	f.refused(errorOf(f.AnnotationsOf(value.MachineKind, m.ID)), Unauthorized, "permission denied")
}

func TestABlockStopsWhatTheWeakerOnesDo(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.SwitchBlockOn(BlockRemove, "keep"))
	f.ok(f.CheckBlocks(BlockChange))
	f.refused(f.CheckBlocks(BlockRemove), OperationBlocked, "keep")
	f.ok(f.SwitchBlockOff(BlockRemove))
	f.ok(f.SwitchBlockOn(BlockChange, "freeze"))
	f.refused(f.CheckBlocks(BlockRemove), OperationBlocked, "freeze")
}

func TestModelConfigIsChecked(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.SetConfig(Settings{"automatically-retry-hooks": "false", "default-base": "ubuntu@22.04"}))
	f.equal(f.Config()["automatically-retry-hooks"], false)
	f.equal(f.machine(MachineTemplate{}).Base, value.Ubuntu("22.04"))
	f.refused(f.SetConfig(Settings{"charmhub-url": "http://127.0.0.1:1"}), "", "charmhub-url cannot be changed")
	f.refused(f.SetConfig(Settings{"default-space": "nowhere"}), NotFound, "nowhere")
}

func TestOnlyNewContentMakesARevisionOfASecret(t *testing.T) {
	f := newFixture(t, Machines)
	first := SecretChange{Label: new("users"), Data: map[string]string{"key": "MQ=="}}
	secret, err := f.CreateSecret(first)
	f.ok(err)
	f.refused(errorOf(f.CreateSecret(first)), AlreadyExists, "users")
	f.ok(f.UpdateSecret(secret, first))
	f.ok(f.UpdateSecret(secret, SecretChange{Data: map[string]string{"other": "Mg=="}}))
	f.equal(secret.Latest().Number, 2)
	f.equal(secret.Latest().Data, map[string]string{"other": "Mg=="})
}

func TestAGrantNeedsItsApplication(t *testing.T) {
	f := newFixture(t, Machines)
	secret, err := f.CreateSecret(SecretChange{Data: map[string]string{"key": "MQ=="}})
	f.ok(err)
	f.refused(f.GrantSecret(secret, "a"), NotFound, `application "a"`)
	app := f.app("a", "")
	f.ok(f.GrantSecret(secret, "a"))
	f.equal(secret.Grants, []string{"a"})
	f.ok(f.DestroyApplication(app, Removal{}))
	f.equal(len(secret.Grants), 0)
}
