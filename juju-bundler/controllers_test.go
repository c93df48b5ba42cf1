package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

func TestSaasOnAnotherController(t *testing.T) {
	t.Parallel()
	r := newRig(t, filepath.Join(t.TempDir(), "bundle.yaml"))
	far := openRig(t, startSandbox(t, testbed.Release()).Open, filepath.Join(t.TempDir(), "bundle.yaml"))

	r.check(os.WriteFile(far.bundle, []byte("applications: {db: {charm: db, offers: {shared: {endpoints: [db]}}}}"), 0o600))
	r.check(far.published().bundler("deploy"))
	url := fmt.Sprintf("far:admin/%s.shared", far.Model)
	r.check(os.WriteFile(r.bundle, fmt.Appendf(nil, "{saas: {db: {url: %q}}, applications: {web: {charm: web}}, relations: [[web:db, db:db]]}", url), 0o600))

	if err := r.published().bundler("deploy"); err == nil || !strings.Contains(err.Error(), "controller far is not in this client's store") {
		t.Fatalf("before the controller is known: %v", err)
	}
	r.register("far", far)
	// The simulation knows only its own controller's offers, and would end this one.
	r.must("sandbox", "pause")
	r.check(r.bundler("deploy"))
	if status := r.must("juju", "status", "--relations"); !strings.Contains(status, "far") || !strings.Contains(status, "web:db") {
		t.Errorf("the offer is not related:\n%s", status)
	}
	r.wantNoChanges()
}

// A saas keeps the controller's name from the client that consumed it, and each client has its own names.
func TestSaasIsKnownWhateverItsControllerIsCalled(t *testing.T) {
	t.Parallel()
	const offering = "applications: {loki: {charm: loki, offers: {loki: {endpoints: [logs]}}}}"
	r := newRig(t, filepath.Join(t.TempDir(), "bundle.yaml"))
	consumeFrom := func(controller string) {
		const consuming = "{name: shop, saas: {loki: {url: '%s:admin/cos.loki'}}, applications: {web: {charm: web}}, relations: [[web:logs, loki:logs]]}"
		r.check(os.WriteFile(r.bundle, fmt.Appendf(nil, consuming, controller), 0o600))
	}
	newController := func(name string) *rig {
		other := openRig(t, startSandbox(t, testbed.Release()).Open, filepath.Join(t.TempDir(), "bundle.yaml"))
		r.check(os.WriteFile(other.bundle, []byte(offering), 0o600))
		r.register(name, other)
		return other
	}
	offer := func(on *rig) {
		on.must("sandbox", "add-model", "cos")
		on.check(on.published().bundler("deploy", "-m", "cos"))
	}
	wantSame := func() {
		t.Helper()
		run := r.start("diff", "--strict")
		if r.check(run.exits(0)); run.stderr.String() != "" {
			t.Errorf("it warns:\n%s", run.stderr.String())
		}
	}

	first := newController("k8s")
	offer(first)
	consumeFrom("k8s")
	// The simulation knows only its own controller's offers, and would end this one.
	r.published().must("sandbox", "pause")
	r.check(r.bundler("deploy"))

	consumeFrom("obs")
	wantSame()
	r.register("obs", first)
	wantSame()

	// This client's k8s is now another controller, which has no such offer.
	second := newController("k8s")
	wantSame()

	// Once it has one, the saas is taken for that, and so is not the bundle's.
	offer(second)
	run := r.start("diff")
	r.check(run.exits(3))
	if want := "loki: url is k8s:admin/cos.loki, not obs:admin/cos.loki"; !strings.Contains(run.stdout.String(), want) {
		t.Errorf("nothing says %q in:\n%s", want, run.stdout.String())
	}
}

func TestSaasOnAControllerThatIsDownIsOneProblem(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, `
saas:
  db: {url: "far:admin/data.shared"}
applications:
  web: {charm: web, options: {port: 80}}
relations: [[web:db, db:db]]
`)
	// Another session passes for another controller, once it has a UUID of its own.
	far := newRig(t, r.bundle)
	far.must("sandbox", "link", "--refuse")
	path, data, _ := far.controllersFile()
	data = regexp.MustCompile(`uuid: \w{8}`).ReplaceAll(data, []byte("uuid: 00000000"))
	r.check(os.WriteFile(path, data, 0o600))
	r.register("far", far)

	run := r.start("deploy", "--set", "web.prot=80")
	r.check(run.exits(1))
	stderr := run.stderr.String()
	for _, want := range []string{`(?m)^error: .*bundle.yaml:3: .*far`, `(?m)^error: .*"prot"`, `found 2 errors`} {
		if !regexp.MustCompile(want).MatchString(stderr) {
			t.Errorf("nothing matches %#q in:\n%s", want, stderr)
		}
	}
	if strings.Contains(stderr, "Lost the connection") {
		t.Errorf("it blames the model's own controller:\n%s", stderr)
	}
}

// register copies another rig's controller and login into the client store.
func (r *rig) register(name string, other *rig) {
	type file struct {
		Controllers map[string]yaml.Node
		Current     string `yaml:"current-controller,omitempty"`
	}
	read := func(from *rig, base string) (f file) {
		data, err := os.ReadFile(filepath.Join(from.Dir, ".juju", base))
		r.check(err)
		r.check(yaml.Unmarshal(data, &f))
		return f
	}
	for _, base := range []string{"controllers.yaml", "accounts.yaml"} {
		merged := read(r, base)
		merged.Controllers[name] = read(other, base).Controllers["sandbox"]
		data, err := yaml.Marshal(merged)
		r.check(err)
		r.check(os.WriteFile(filepath.Join(r.Dir, ".juju", base), data, 0o600))
	}
}

// A call has no timeout of its own, and a dead network closes no connection.
func TestSilentControllerIsNoticed(t *testing.T) {
	t.Parallel()
	r := newRig(t, shopBundle).published()
	r.must("sandbox", "link", "--hold", "Application.Deploy")
	run := r.start("deploy")
	r.must("sandbox", "link", "--await")
	r.must("sandbox", "link", "--silent")
	r.await(run, "Lost the connection")
	r.must("sandbox", "link", "--reset")
	r.check(run.exits(0))
	r.wantNoChanges()
}
