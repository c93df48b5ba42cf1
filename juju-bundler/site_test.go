package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// The example site: openstack and cos consume each other's offers, and k8s one of openstack's.
var (
	siteModels  = []string{"maas:openstack", "maas:k8s", "k8s:cos"}
	siteFiles   = []string{"-f", "openstack.yaml", "-f", "k8s.yaml", "-f", "cos.yaml"}
	deploySite  = slices.Concat([]string{"deploy", "--timeout", "4m"}, siteFiles)
	removeSite  = slices.Concat([]string{"remove", "--timeout", "4m", "--no-prompt", "--machines", "--release-machines", "--destroy-storage", "--wait"}, siteFiles)
	compareSite = slices.Concat([]string{"diff", "--strict", "--whole-model"}, siteFiles)
)

// newSiteRig returns the site's empty models. bundles holds files to use in place of its own.
func newSiteRig(t *testing.T, bundles map[string]string) *rig {
	t.Helper()
	r := newRig(t, "")
	r.check(os.CopyFS(r.Dir, os.DirFS("../testdata/site")))
	for name, path := range bundles {
		text, err := os.ReadFile(path)
		r.check(err)
		r.check(os.WriteFile(filepath.Join(r.Dir, "bundles", name), text, 0o600))
	}
	r.must("bash", "make-models")
	return r
}

func (r *rig) startPlugin(args ...string) *process {
	return r.background(r.Command("juju-bundler", args...))
}

// siteFacts returns those of every model, under its name.
func (r *rig) siteFacts() testbed.Facts {
	r.t.Helper()
	all := testbed.Facts{}
	for _, model := range siteModels {
		facts, err := r.FactsOf(model)
		r.check(err)
		for path, value := range facts {
			all[model+" "+path] = value
		}
		all[model+" constraints"] = r.must("juju", "model-constraints", "-m", model)
		all[model+" pools"] = r.must("juju", "storage-pools", "-m", model)
		all[model+" space"] = r.must("juju", "model-config", "default-space", "-m", model)
	}
	return all
}

func (r *rig) wantNoWrites(commands ...[]string) {
	r.t.Helper()
	_, writes := r.traffic(func() {
		for _, args := range commands {
			r.must("juju-bundler", args...)
		}
	})
	if len(writes) > 0 {
		r.t.Fatalf("another run wrote: %v", writes)
	}
}

func TestSiteOfPublicBundlesFromNothingAndBack(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	r := newSiteRig(t, map[string]string{
		"openstack.yaml": bundletest.CorpusPath(t, "openstack+charm-guide/doc/source/getting-started/bundle-noble-2024.1.yaml"),
		"cos.yaml":       bundletest.CorpusPath(t, "exports/doctor-cos-export.yaml"),
	})
	r.must("juju-bundler", slices.Concat(deploySite, []string{"--wait", "--settle", "0s"})...)
	facts := r.siteFacts()
	for _, path := range []string{
		"maas:openstack relations.agent:send-remote-write metrics:receive-remote-write", "maas:openstack applications.nova-compute.charm",
		"maas:k8s relations.ceph:client k8s:ceph",
		"k8s:cos relations.archiver:ceph ceph:client", "k8s:cos applications.grafana.charm",
	} {
		if facts[path] == "" {
			t.Errorf("the site lacks %s", path)
		}
	}
	r.wantNoWrites(deploySite, compareSite)

	for model, byHand := range map[string][]string{
		"maas:admin/openstack": {"model-config", "juju-https-proxy="},
		"maas:admin/k8s":       {"set-model-constraints", "mem=1G"},
		"k8s:admin/cos":        {"model-config", "automatically-retry-hooks=true"},
	} {
		r.must("juju", append(byHand, "-m", model)...)
		run := r.startPlugin(compareSite...)
		if r.check(run.exits(3)); !strings.HasSuffix(run.stdout.String(), "in model "+model+".\n") {
			t.Errorf("after juju %v, diff printed:\n%s", byHand, run.stdout)
		}
		r.must("juju-bundler", deploySite...)
	}

	r.must("juju-bundler", removeSite...)
	for path := range r.siteFacts() {
		if regexp.MustCompile(` (applications|machines|saas)\.`).MatchString(path) {
			t.Errorf("the removal has left %s", path)
		}
	}
	r.wantNoWrites(removeSite)
}

// siteJob is a command on the example site, which must end the same whichever of its calls is struck.
type siteJob struct {
	args []string
	// alwaysStruck lists the calls that are struck without -faults.all.
	alwaysStruck []string

	once        sync.Once
	undisturbed reference
}

var (
	siteDeploy = &siteJob{args: deploySite, alwaysStruck: []string{
		"ModelConfig.ModelSet:1", addHosts, "Storage.CreatePool:1", "ApplicationOffers.Offer:2", "Application.Consume:3",
	}}
	siteRemoval = &siteJob{args: removeSite, alwaysStruck: []string{
		"Application.DestroyConsumedApplications:1", "ApplicationOffers.DestroyOffers:1", "Application.DestroyApplication:2",
	}}
)

func (j *siteJob) prepare(t *testing.T) *rig {
	t.Helper()
	r := newSiteRig(t, nil)
	if j == siteRemoval {
		r.must("juju-bundler", deploySite...)
		r.settleSite()
	}
	return r
}

func (r *rig) settleSite() {
	for _, model := range siteModels {
		r.must("sandbox", "settle", "-m", model)
	}
}

func (j *siteJob) reference(t *testing.T) reference {
	t.Helper()
	j.once.Do(func() {
		r := j.prepare(t)
		calls, writes := r.traffic(func() { r.must("juju-bundler", j.args...) })
		j.undisturbed = reference{calls, writes, r.siteFacts()}
	})
	if j.undisturbed.facts == nil {
		t.Fatal("the undisturbed run has failed")
	}
	return j.undisturbed
}

// wantDone fails the test unless the job is finished, with nothing doubled or lost.
func (j *siteJob) wantDone(r *rig) {
	r.t.Helper()
	r.must("sandbox", "link", "--reset", "--drain")
	if diff := r.siteFacts().Diff(j.reference(r.t).facts); diff != "" {
		r.t.Fatalf("the site is not as after an undisturbed run:\n%s", diff)
	}
	r.wantNoWrites(j.args)
}

// TestFaultKilledInASite kills a run once the server has handled a call, before the reply arrives.
func TestFaultKilledInASite(t *testing.T) {
	sweepSite(t, func(j *siteJob, r *rig, call string) {
		r.must("sandbox", "link", "--delay", "20ms", "--hold", call)
		r.crash(r.untilStruck(r.startPlugin(j.args...)))
		r.must("sandbox", "link", "--reset")
	})
}

// TestFaultLostReplyInASite wants the run itself to recover.
func TestFaultLostReplyInASite(t *testing.T) {
	sweepSite(t, func(_ *siteJob, r *rig, call string) { r.must("sandbox", "link", "--lose-reply", call) })
}

// sweepSite lets a fault strike at some of each job's calls, or with -faults.all at every one. One run must then finish the job.
func sweepSite(t *testing.T, strike func(j *siteJob, r *rig, call string)) {
	needSandbox(t)
	t.Parallel()
	for _, j := range []*siteJob{siteDeploy, siteRemoval} {
		t.Run(j.args[0], func(t *testing.T) {
			t.Parallel()
			calls := j.alwaysStruck
			if *allFaults {
				calls = numbered(j.reference(t).calls)
			}
			sweep(t, calls, j.prepare, func(r *rig, call string) {
				strike(j, r, call)
				r.must("juju-bundler", j.args...)
				j.wantDone(r)
			})
		})
	}
}

func TestSiteWithAControllerDown(t *testing.T) {
	t.Parallel()
	r := siteDeploy.prepare(t)

	r.must("sandbox", "link", "--controller", "k8s", "--refuse")
	_, writes := r.traffic(func() { r.check(r.startPlugin(deploySite...).exits(1)) })
	if len(writes) > 0 {
		t.Errorf("a run that could not plan every model wrote: %v", writes)
	}

	// It goes down again once the plans have been made.
	r.must("sandbox", "link", "--reset", "--hold", addHosts)
	run := r.untilStruck(r.startPlugin(slices.Concat(deploySite, []string{"--timeout", "20s"})...))
	r.must("sandbox", "link", "--controller", "k8s", "--refuse")
	r.must("sandbox", "link", "--release")
	r.check(run.exits(4))
	if want := "ERROR k8s:admin/cos: timed out"; !strings.Contains(run.stderr.String(), want) {
		t.Errorf("nothing says %q in:\n%s", want, run.stderr)
	}

	r.must("sandbox", "link", "--reset")
	r.must("juju-bundler", deploySite...)
	siteDeploy.wantDone(r)
}

func TestSiteRunsInOppositeOrdersBothFinish(t *testing.T) {
	t.Parallel()
	r := siteDeploy.prepare(t)
	r.raceInOppositeOrders(func(args ...string) *exec.Cmd { return r.Command("juju-bundler", args...) })
}

func (r *rig) raceInOppositeOrders(plugin func(args ...string) *exec.Cmd) {
	r.t.Helper()
	forwards, backwards := plugin(deploySite...), plugin("deploy", "--timeout", "4m", "-f", "cos.yaml", "-f", "k8s.yaml", "-f", "openstack.yaml")
	// With a slow link, each has planned every model before either has written.
	r.must("sandbox", "link", "--delay", "20ms")
	for _, run := range []*process{r.background(forwards), r.background(backwards)} {
		r.check(run.exits(0))
	}
	siteDeploy.wantDone(r)
}
