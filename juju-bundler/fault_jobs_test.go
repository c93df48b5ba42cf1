package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

const (
	faultBundle   = "../testdata/faults/bundle.yaml"
	secretsBundle = "../testdata/faults/secrets.yaml"
	drainBundle   = "../testdata/faults/drain.yaml"
	podsBundle    = "../testdata/faults/pods.yaml"
	// The bundle's machines are made by the first of these calls, and most of its
	// containers by the second.
	addHosts      = "MachineManager.AddMachines:1"
	addContainers = "MachineManager.AddMachines:2"
)

// job is a command on the fault bundle, which must end the same whichever of its
// calls is struck.
type job struct {
	name, command string
	// bundle, if set, takes the place of the fault bundle.
	bundle     string
	kubernetes bool
	// replaces says that the controller replaces all annotations on a write, as only Juju 4 may.
	replaces bool
	// overlay is a file beside the bundle, and flags are the job's other flags.
	overlay string
	flags   []string
	// live says that the bundle is deployed beforehand, with another application
	// beside it that must come to no harm.
	live bool
	// byHand is a juju command that is run after that.
	byHand []string
	// down is a host that then goes down.
	down string
	// newCharms says that the overlay's charms are published after that.
	newCharms bool
	// alwaysStruck lists the calls that every sample includes.
	alwaysStruck []string
	// These describe the model afterwards. Equalling an undisturbed run proves
	// something only if that run was right.
	hosts, containers, units int
	facts                    testbed.Facts

	mu          sync.Mutex
	undisturbed *reference
}

var (
	retire    = []string{"--relocate", "--prune", "--no-prompt", "--settle", "0s"}
	toNewHost = append([]string{"--map-machines", "1=new"}, retire...)

	firstDeploy = &job{
		name: "deploy", command: "deploy",
		alwaysStruck: []string{addHosts, "Application.AddUnits:1"},
		hosts:        6, containers: 5, units: 10,
	}
	replacingDeploy = &job{
		name: "replacing", command: "deploy", replaces: true,
		alwaysStruck: []string{"Annotations.Set:1", "Annotations.Set:2", addHosts},
		hosts:        6, containers: 5, units: 10,
	}
	podsDeploy = &job{
		name: "pods", command: "deploy", bundle: podsBundle, kubernetes: true,
		alwaysStruck: []string{"Application.Deploy:1"},
		units:        7,
	}
	jobs = []*job{firstDeploy, replacingDeploy, podsDeploy, {
		name: "refresh", command: "deploy", overlay: "refresh.yaml", flags: []string{"--refresh"}, live: true, newCharms: true,
		byHand:       []string{"config", "agent", "ratio=0.5"},
		alwaysStruck: []string{"HTTP.PUT charms:1"},
		hosts:        7, containers: 5, units: 11,
		facts: testbed.Facts{
			"applications.web.channel": "2/stable", "applications.web.options.workers": "8",
			"applications.db.revision": "7", "applications.db.resources.seed": "3",
			"applications.agent.options.jitter": "2", "applications.agent.options.ratio": "0.5",
		},
	}, {
		name: "order", command: "deploy", overlay: "refresh.yaml", flags: []string{"--refresh", "--order", "db,web", "--settle", "0s"}, live: true, newCharms: true,
		alwaysStruck: []string{"Application.SetCharm:2"},
		hosts:        7, containers: 5, units: 11,
		facts: testbed.Facts{"applications.web.options.workers": "8", "applications.db.revision": "7", "applications.agent.options.jitter": "2"},
	}, {
		name: "relocate", command: "deploy", overlay: "relocate.yaml", flags: retire, live: true,
		alwaysStruck: []string{"Application.DestroyUnit:1"},
		hosts:        7, containers: 5, units: 11,
	}, {
		name: "drain", command: "deploy", bundle: drainBundle, overlay: "drain-next.yaml", flags: toNewHost, live: true,
		alwaysStruck: []string{"Action.EnqueueOperation:2"},
		hosts:        1, units: 2,
	}, {
		name: "abandon", command: "deploy", bundle: drainBundle, overlay: "drain-next.yaml", flags: append([]string{"--abandon", "0"}, toNewHost...), live: true, down: "0",
		alwaysStruck: []string{"MachineManager.DestroyMachineWithParams:1"},
		hosts:        1, units: 2,
	}, {
		name: "prune", command: "deploy", overlay: "prune.yaml", flags: []string{"--prune", "--no-prompt"}, live: true,
		alwaysStruck: []string{"Application.DestroyUnit:1"},
		hosts:        6, containers: 2, units: 7,
	}, {
		name: "remove", command: "remove", flags: []string{"--except", "batch", "--machines", "--no-prompt"}, live: true,
		alwaysStruck: []string{"ApplicationOffers.DestroyOffers:1", "Application.DestroyApplication:1"},
		hosts:        3, units: 3,
	}, {
		name: "secrets", command: "deploy", bundle: secretsBundle, overlay: "secrets-next.yaml", flags: []string{"--prune", "--no-prompt"}, live: true,
		alwaysStruck: []string{"Secrets.CreateSecrets:1"},
		hosts:        4, units: 4,
		facts: testbed.Facts{
			"secrets.rotated.revision": "2", "secrets.rotated.content.operator": "second", "secrets.rotated.content.backup": "",
			"secrets.fresh.revision": "1", "secrets.fresh.granted": "comes stays", "secrets.retired.revision": "",
			"applications.stays.options.users": "the URI of fresh", "applications.comes.options.users": "the URI of fresh",
		},
	}, {
		name: "rotate", command: "deploy", bundle: secretsBundle, overlay: "secrets-staged.yaml", live: true,
		flags:        []string{"--order", "stays,leaves", "--prune", "--no-prompt", "--settle", "0s"},
		alwaysStruck: []string{"Secrets.RevokeSecret:1"},
		hosts:        4, units: 4,
		facts: testbed.Facts{"secrets.retired.revision": "2", "secrets.retired.granted": "leaves", "secrets.rotated.granted": "stays"},
	}, {
		name: "pods-refresh", command: "deploy", bundle: podsBundle, kubernetes: true,
		overlay: "pods-next.yaml", flags: []string{"--refresh", "--prune", "--no-prompt"}, live: true, newCharms: true,
		byHand:       []string{"config", "pod", "weight=0.5"},
		alwaysStruck: []string{"Application.SetCharm:1", "Application.SetCharm:2"},
		units:        7,
		facts:        testbed.Facts{"applications.web.channel": "2/stable", "applications.pod.options.ratio": "0.25", "applications.pod.options.weight": "0.5"},
	}, {
		name: "pods-remove", command: "remove", bundle: podsBundle, kubernetes: true, flags: []string{"--no-prompt"}, live: true,
		alwaysStruck: []string{"Application.DestroyApplication:1"},
		units:        1,
	}}
)

func (j *job) skipUnlessPossible(t *testing.T) {
	t.Helper()
	if j.replaces && !testbed.IsJuju4() {
		t.Skip("only Juju 4 may replace annotations")
	}
}

// foreignKey is another tool's annotation of the model.
const foreignKey = "dashboard-layout"

// prepare returns a model on which the job is yet to be done.
func (j *job) prepare(t *testing.T) *rig {
	t.Helper()
	r, bystander := newRig(t, cmp.Or(j.bundle, faultBundle)), "db"
	if j.kubernetes {
		r.switchToNewModel("pods", "--kubernetes")
		bystander = "db-k8s"
	}
	r.published().check(editAnnotations(r.store(), func(map[string]string) map[string]string { return map[string]string{foreignKey: "kept"} }))
	if j.replaces {
		r.must("sandbox", "replace-annotations")
	}
	if j.live {
		r.check(r.bundler("deploy"))
		r.must("juju", "deploy", bystander, "bystander")
		r.must("sandbox", "settle")
	}
	if j.byHand != nil {
		r.must("juju", j.byHand...)
	}
	if j.down != "" {
		r.must("sandbox", "agent", j.down, "--stop", "--containers")
	}
	if j.newCharms {
		r.must("sandbox", "publish", r.bundle, j.overlayPath())
	}
	return r
}

func (j *job) overlayFlags() []string {
	if j.overlay == "" {
		return nil
	}
	return []string{"--overlay", j.overlayPath()}
}

func (j *job) overlayPath() string {
	// It fails only where there is no working directory.
	path, _ := filepath.Abs(filepath.Join(filepath.Dir(faultBundle), j.overlay))
	return path
}

func (j *job) allFlags() []string { return slices.Concat(j.overlayFlags(), j.flags) }

func (j *job) run(r *rig) {
	r.t.Helper()
	r.check(r.bundler(j.command, j.allFlags()...))
}

// wantDone fails the test unless the job is finished, with nothing doubled or lost.
func (j *job) wantDone(r *rig) {
	r.t.Helper()
	// A call that the server is still working on could yet do harm.
	r.must("sandbox", "link", "--reset", "--drain")
	r.wantFacts("the model is not as after an undisturbed "+j.name, j.reference(r.t).facts)
	_, writes := r.traffic(func() {
		j.run(r)
		if j.command == "deploy" {
			r.check(r.bundler("diff", j.overlayFlags()...))
		}
	})
	if len(writes) > 0 {
		r.t.Fatalf("another run wrote: %v", writes)
	}
	r.check(editAnnotations(r.store(), func(found map[string]string) map[string]string {
		if found[foreignKey] != "kept" {
			r.t.Errorf("another tool's annotation has gone, from among %v", found)
		}
		return nil
	}))
}

// reference is how a job goes when nothing disturbs it.
type reference struct {
	calls, writes []string
	facts         testbed.Facts
}

func (j *job) reference(t *testing.T) *reference {
	t.Helper()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.undisturbed == nil {
		r := j.prepare(t)
		calls, writes := r.traffic(func() { j.run(r) })
		facts := r.facts()
		j.checkFacts(t, facts)
		j.undisturbed = &reference{calls, writes, facts}
	}
	return j.undisturbed
}

func (j *job) checkFacts(t *testing.T, facts testbed.Facts) {
	t.Helper()
	hosts, containers := countMachines(facts)
	if units := countUnits(facts); hosts != j.hosts || containers != j.containers || units != j.units {
		t.Fatalf("an undisturbed %s left %d machines, %d containers and %d units, want %d, %d and %d:\n%s",
			j.name, hosts, containers, units, j.hosts, j.containers, j.units, facts.Diff(nil))
	}
	for path, want := range j.facts {
		if facts[path] != want {
			t.Fatalf("after an undisturbed %s, %s is %q, want %q", j.name, path, facts[path], want)
		}
	}
}

func countMachines(facts testbed.Facts) (hosts, containers int) {
	for path := range facts.Under("machines.") {
		if !strings.HasSuffix(path, ".base") {
			continue
		}
		if strings.Contains(path, "/") {
			containers++
		} else {
			hosts++
		}
	}
	return hosts, containers
}

func countUnits(facts testbed.Facts) (units int) {
	for path := range facts.Under("units.") {
		if strings.HasSuffix(path, ".machine") {
			units++
		}
	}
	return units
}
