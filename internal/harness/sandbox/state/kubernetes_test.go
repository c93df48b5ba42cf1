package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

const (
	podSpec = "series: [kubernetes], "
	sidecar = "containers: {main: {}}, "
)

func TestKubernetesChecksADeployment(t *testing.T) {
	const data = sidecar + "storage: {data: {type: filesystem}}"
	for _, test := range []struct {
		name, metadata string
		config         Settings
		directive      value.Storage
		code           Code
		words          string
	}{
		{name: "an old charm with no class", metadata: podSpec, config: Settings{operatorStorage: ""}, words: "suitable storage class"},
		{name: "an old charm with a pod's own disk", metadata: podSpec, config: Settings{operatorStorage: "tmpfs"}, words: `not "tmpfs"`},
		{name: "a newer charm with no class", metadata: podSpec + "min-juju-version: 2.8.0", config: Settings{operatorStorage: ""}},
		{name: "a sidecar charm with no class", metadata: sidecar, config: Settings{operatorStorage: ""}},
		{name: "a size with no class", metadata: data, config: Settings{workloadStorage: ""}, directive: value.Storage{Size: 10}, words: "no model default"},
		{name: "a pool with no class", metadata: data, config: Settings{workloadStorage: ""}, directive: value.Storage{Pool: "persistent"}},
		{name: "no directive and no class", metadata: data, config: Settings{workloadStorage: ""}},
		{name: "an unknown medium", metadata: data, directive: value.Storage{Pool: "tape"}, code: NotValid, words: `storage medium "Tape"`},
		{name: "a later cluster", metadata: podSpec + `deployment: {min-version: "1.99"}`, code: NotValid, words: "minimum k8s version of 1.99.0"},
		{name: "an earlier cluster", metadata: podSpec + `deployment: {min-version: "1.15"}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, Kubernetes)
			f.ok(f.SetConfig(test.config))
			f.ok(f.CreatePool(Pool{Name: "tape", Provider: "tmpfs", Attributes: Settings{"storage-medium": "Tape"}}))
			d := f.deployment("a", test.metadata)
			if test.directive != (value.Storage{}) {
				d.Storage = map[string]value.Storage{"data": test.directive}
			}
			if err := f.model.Deploy(d); test.words == "" {
				f.ok(err)
			} else {
				f.refused(err, test.code, test.words)
			}
		})
	}
}

func TestKubernetesIsNotShownTheModelsConstraints(t *testing.T) {
	f := newFixture(t, Kubernetes)
	f.ok(f.SetModelConstraints(f.constraints("cores=2")))
	f.app("a", sidecar)
}

func TestARefreshKeepsTheDeployment(t *testing.T) {
	for _, test := range []struct {
		cloud    Cloud
		metadata string
		code     Code
		words    string
	}{
		{Kubernetes, "deployment: {type: stateless, service: cluster}", NotSupported, "updating deployment info"},
		{Machines, "", "", "deployment info"},
		{Machines, "deployment: {type: stateful}", "", "deployment type"},
		{Machines, "deployment: {type: stateless, mode: operator}", "", "deployment mode"},
	} {
		f := newFixture(t, test.cloud)
		app := f.app("a", "deployment: {type: stateless}")
		f.refused(f.SetCharm(app, Refresh{CharmURL: f.upload("a", test.metadata), Origin: local, Force: true}), test.code, test.words)
	}
}

func TestAMoveToASidecarCharmNeedsNoPods(t *testing.T) {
	f := newFixture(t, Kubernetes)
	app := f.app("a", podSpec)
	r := Refresh{CharmURL: f.upload("a", sidecar), Origin: local}
	f.ok(app.SetScale(1))
	f.refused(f.SetCharm(app, r), "", "should not have units")
	f.ok(app.SetScale(0))
	f.ok(f.SetCharm(app, r))
}

func TestOperatorsAndDaemonsDoNotScale(t *testing.T) {
	f := newFixture(t, Kubernetes)
	f.refused(f.app("a", podSpec+"deployment: {mode: operator}").CheckScalable(), NotSupported, `an "operator" application`)
	f.refused(f.app("b", podSpec+"deployment: {type: daemon}").CheckScalable(), NotSupported, `a "daemon" application`)
	f.ok(f.app("c", podSpec+"deployment: {type: stateless}").CheckScalable())
}
