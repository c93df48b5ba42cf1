package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// errand is a command on the files of testdata/read-back.txtar, with the ways in
// which the controller can seem to carry it out and not do so.
type errand struct {
	name       string
	kubernetes bool
	// onlyJuju3 marks a command that Juju 4 cannot carry out.
	onlyJuju3 bool
	// prepare brings the model to where the command starts.
	prepare func(r *rig)
	command string
	// lapses must ignore each kind of write that the command makes, unless another errand's do.
	lapses []lapse
}

// lapse is a call that the controller ignores, or else a field of it.
type lapse struct {
	call, field string
	// want matches the outcome's error. It is empty for a lapse that no read can show.
	want string
	// lasting marks one that the same command cannot mend, since Juju changes no such thing in place.
	lasting bool
	// twice strikes the next call too, for the record, which is written once more.
	twice bool
	// onlyJuju3 marks one of a call or field that Juju 4 does without, or whose effect it does not show.
	onlyJuju3 bool
}

const (
	deployFirst = "deploy first.yaml --trust"
	// oneByOne keeps the writes of annotations in one order.
	oneByOne = " --parallel 1"
	prune    = " --prune --no-prompt --destroy-storage"
)

func after(command string) func(*rig) {
	return func(r *rig) {
		r.must("juju-bundler", strings.Fields(command)...)
		r.must("sandbox", "settle")
	}
}

// republished deploys the first bundle, and then publishes what an overlay asks for.
func republished(overlay string) func(*rig) {
	return func(r *rig) {
		after(deployFirst)(r)
		r.must("sandbox", "publish", "first.yaml", overlay)
	}
}

// withProvider makes the offer of consumer.yaml in another model.
func withProvider(r *rig) {
	provider := r.must("sandbox", "add-model", "provider", "--unique")
	r.must("juju-bundler", "deploy", "provider.yaml", "-m", provider)
	path := filepath.Join(r.Dir, "consumer.yaml")
	text, err := os.ReadFile(path)
	r.check(err)
	r.check(os.WriteFile(path, []byte(strings.ReplaceAll(string(text), "$PROVIDER", provider)), 0o600))
}

var errands = []errand{{
	name: "deploy", command: deployFirst + oneByOne,
	lapses: []lapse{
		{call: "Annotations.Set", want: `add record-entry lease-bundler-`},
		{call: "Charms.AddCharm", want: `cannot read charm ch:.* not found`},
		{call: "HTTP.PUT charms", want: `1 change failed|charm resource not found`},
		{call: "HTTP.PUT resources", want: `upload resource licence of application keeper`},
		{call: "Resources.AddPendingResources", want: `failed`},
		{call: "Secrets.CreateSecrets", want: `add secret users`},
		{call: "Secrets.GrantSecret", want: `set access for keeper of secret users`},
		{call: "Application.Deploy", want: `add application db`},
		{call: "Application.Deploy", field: "config", want: `(?s)option port of application db to 5433.*option trust of application web`},
		{call: "Application.Deploy", field: "constraints", want: `set constraints of application db to cores=2`},
		{call: "Application.Deploy", field: "endpoint-bindings", want: `set default binding of application db to oam`},
		{call: "Application.Deploy", field: "storage", want: `set storage data of application db`, lasting: true},
		{call: "Application.Deploy", field: "resources", want: `set resource seed of application db to 2`, onlyJuju3: true},
		{call: "Application.Expose", want: `set exposure of application web`},
		{call: addHosts, want: `add 1 machine for bundle machine 0`, lasting: true},
		{call: addContainers, want: `add 1 container for web .* on machine 0`},
		{call: "MachineManager.AddMachines", field: "constraints", want: `set constraints of machine 0 to mem=2048M`, lasting: true},
		{call: "MachineManager.AddMachines", field: "base", want: `set base of machine 0 to ubuntu@22.04`, lasting: true},
		{call: addContainers, field: "parent-id", want: `add 1 container for web .* on machine 0`, lasting: true},
		{call: "Application.AddUnits", want: `add 2 units of db on machine 0`},
		{call: "Application.AddUnits", field: "placement", want: `set machine of unit db/1 to 0`, lasting: true},
		{call: "Application.AddRelation", want: `add relation db:sql web:sql`},
		{call: "ApplicationOffers.Offer", want: `set endpoints of offer ledger`},
		{call: "ApplicationOffers.ModifyOfferAccess", want: `set access for everyone@external of offer ledger to consume`, onlyJuju3: true},
	},
}, {
	name: "deploy in steps", command: deployFirst + " --relate-when-ready --settle 0s",
	lapses: []lapse{{call: "Application.AddUnits", want: `add 2 units of db`}},
}, {
	name: "change", prepare: after(deployFirst), command: deployFirst + " --overlay changed.yaml",
	lapses: []lapse{
		{call: "Secrets.UpdateSecrets", want: `set content operator of secret users`},
		{call: "Application.SetConfigs", want: `set option trust of application web to false`},
		{call: "Application.SetConstraints", want: `set constraints of application db to .*cores=4`},
		{call: "Application.MergeBindings", want: `set default binding of application db to alpha`},
		{call: "Application.Expose", field: "exposed-endpoints", want: `set exposure sql of application db to 10.0.0.0/8`, lasting: true},
		{call: "Application.Unexpose", want: `reset exposure of application web`},
		{call: "ApplicationOffers.ModifyOfferAccess", want: `set access for everyone@external of offer ledger to read`, onlyJuju3: true},
	},
}, {
	name: "storage", prepare: after(deployFirst), command: deployFirst + " --storage db:data=9G",
	lapses: []lapse{{call: "Application.UpdateApplicationStorage", want: `set storage data of application db to .*9216M`, onlyJuju3: true}},
}, {
	name: "reset", prepare: after(deployFirst), command: "deploy reset.yaml",
	lapses: []lapse{{call: "Application.UnsetApplicationsConfig", want: `reset option port of application db`}},
}, {
	name: "revision", prepare: republished("revision.yaml"), command: deployFirst + " --overlay revision.yaml",
	lapses: []lapse{{call: "Application.SetCharm", want: `set charm of application db to db \(latest/stable rev 7`}},
}, {
	name: "channel", prepare: republished("channel.yaml"), command: deployFirst + " --overlay channel.yaml --change-channel",
	lapses: []lapse{{call: "Application.SetCharm", want: `set charm of application web to web \(2/stable`}},
}, {
	name: "resources", prepare: republished("resources.yaml"), command: deployFirst + " --overlay resources.yaml",
	lapses: []lapse{
		{call: "Application.SetCharm", want: `set resource seed of application db to 3`, onlyJuju3: true},
		{call: "Application.SetCharm", field: "resource-ids", want: `upload resource licence of application keeper`, onlyJuju3: true},
	},
}, {
	name: "local charm", prepare: after(deployFirst), command: deployFirst + " --overlay local.yaml",
	lapses: []lapse{{call: "Application.SetCharm", want: `set charm of application keeper to local charm keeper`}},
}, {
	name: "action", prepare: after(deployFirst + " --overlay staffed.yaml"), command: deployFirst + " --overlay staffed.yaml --overlay local.yaml",
	lapses: []lapse{{call: "Action.EnqueueOperation", want: `1 change failed`}},
}, {
	name: "revoke", prepare: after(deployFirst), command: deployFirst + " --overlay unread.yaml" + prune,
	lapses: []lapse{{call: "Secrets.RevokeSecret", want: `revoke secret users from keeper`}},
}, {
	name: "prune", prepare: after(deployFirst), command: deployFirst + " --overlay pruned.yaml" + prune,
	lapses: []lapse{
		{call: "ApplicationOffers.DestroyOffers", want: `remove offer ledger`},
		{call: "Application.DestroyUnit", want: `remove unit db/1`},
		{call: "Application.DestroyApplication", want: `remove application keeper`},
		{call: "Secrets.RemoveSecrets", want: `remove secret users`},
	},
}, {
	name: "prune a relation", prepare: after("deploy unrelated.yaml --overlay related.yaml"), command: "deploy unrelated.yaml --overlay none/related.yaml" + prune,
	lapses: []lapse{{call: "Application.DestroyRelation"}},
}, {
	name: "remove", prepare: after(deployFirst), command: "remove first.yaml --machines --no-prompt --destroy-storage",
	lapses: []lapse{{call: "Application.DestroyApplication", want: `remove application db`}},
}, {
	name: "remove a machine", command: "remove host.yaml --machines --no-prompt", prepare: after("deploy host.yaml"),
	lapses: []lapse{
		{call: "MachineManager.DestroyMachineWithParams", want: `remove machine 0`},
		{call: annotationWrite(2), twice: true, want: `remove record-entry bundler-deployment-site`},
	},
}, {
	name: "annotate", prepare: after("deploy host.yaml"), command: "deploy host.yaml --overlay annotated.yaml" + oneByOne,
	lapses: []lapse{
		{call: annotationWrite(3), want: `set annotation tier of application web to front`},
		{call: annotationWrite(4), want: `set annotation rack of machine 0 to b2`},
	},
}, {
	name: "consume", prepare: withProvider, command: "deploy consumer.yaml",
	lapses: []lapse{{call: "Application.Consume", want: `add saas remote`}},
}, {
	name: "remove a saas", command: "remove consumer.yaml --no-prompt",
	prepare: func(r *rig) {
		withProvider(r)
		after("deploy consumer.yaml")(r)
	},
	lapses: []lapse{{call: "Application.DestroyConsumedApplications", want: `remove saas remote`}},
}, {
	name: "settings", command: "deploy host.yaml --overlay settings.yaml",
	lapses: []lapse{
		{call: "Storage.CreatePool", want: `add storage-pool scratch loop`},
		{call: "Storage.CreatePool", field: "owner", want: `set attribute owner of storage-pool scratch to ops`, lasting: true},
		{call: "ModelConfig.ModelSet", want: `set model-config default-space to oam`},
		{call: "ModelConfig.SetModelConstraints", want: `set model-constraints to mem=2048M`},
	},
}, {
	name: "pool", prepare: after("deploy host.yaml --overlay settings.yaml"), command: "deploy host.yaml --overlay settings.yaml --var owner=sre", onlyJuju3: true,
	lapses: []lapse{{call: "Storage.UpdatePool", want: `set attribute owner of storage-pool scratch to sre`, onlyJuju3: true}},
}, {
	name: "pods", kubernetes: true, command: "deploy pods.yaml",
	lapses: []lapse{{call: "Application.Deploy", field: "num-units", want: `set scale of application app to 2`}},
}, {
	name: "more pods", kubernetes: true, prepare: after("deploy pods.yaml"), command: "deploy pods.yaml --overlay more-pods.yaml",
	lapses: []lapse{{call: "Application.ScaleApplications", want: `set scale of application app to 3`}},
}, {
	name: "fewer pods", kubernetes: true, prepare: after("deploy pods.yaml"), command: "deploy pods.yaml --overlay fewer-pods.yaml" + prune,
	lapses: []lapse{{call: "Application.ScaleApplications", want: `set scale of application app to 1`}},
}}

// TestReadBackCatchesLapses also wants the same command to finish the work afterwards.
func TestReadBackCatchesLapses(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	for _, e := range errands {
		for _, l := range e.lapses {
			if l.want == "" || (l.onlyJuju3 && testbed.IsJuju4()) {
				continue
			}
			t.Run(strings.TrimSpace(e.name+"/"+l.call+" "+l.field), func(t *testing.T) {
				t.Parallel()
				r := e.newRig(t)
				r.must("sandbox", l.link()...)
				_, outcome := e.run(r, 1)
				if !regexp.MustCompile(l.want).MatchString(outcome.Error) {
					t.Fatalf("the error does not match %#q:\n%s", l.want, outcome.Error)
				}
				if l.lasting {
					return
				}
				r.must("sandbox", "link", "--reset")
				r.must("sandbox", "settle")
				if kinds, _ := e.run(r, 0); len(kinds) == 0 && len(outcome.StillToDo) > 0 {
					t.Errorf("the next run found nothing to do, after:\n%s", outcome.Error)
				}
			})
		}
	}
}

func TestRecordThatIsMissingOnceIsWrittenAgain(t *testing.T) {
	t.Parallel()
	r := generatedRig(t, "{name: site, applications: {a: {charm: a}}}")
	r.must("sandbox", "link", "--ignore", annotationWrite(2))
	r.check(r.bundler("deploy"))
	r.wantNoChanges()
}

// TestReadBackLapsesCoverEveryWrite also shows that no errand fails on a controller that
// does as it is told.
func TestReadBackLapsesCoverEveryWrite(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	ignored := map[string]bool{}
	for _, e := range errands {
		for _, l := range e.lapses {
			call, _, _ := strings.Cut(l.call, ":")
			ignored[call] = ignored[call] || l.field == ""
		}
	}
	var made []plan.Kind
	for _, e := range errands {
		if e.onlyJuju3 && testbed.IsJuju4() {
			continue
		}
		r := e.newRig(t)
		_, writes := r.traffic(func() {
			kinds, _ := e.run(r, 0)
			made = append(made, kinds...)
		})
		for _, call := range writes {
			if !ignored[call] {
				t.Errorf("%s calls %s, which no lapse ignores", e.name, call)
			}
		}
	}
	if testbed.IsJuju4() {
		// It cannot make these.
		made = append(made, plan.KindUpdateStorage, plan.KindUpdatePool)
	}
	for _, action := range plan.Actions() {
		if kind := action.Kind(); !kind.Bookkeeping() && !slices.Contains(made, kind) {
			t.Errorf("no errand makes a change of kind %s", kind)
		}
	}
}

// link returns the sandbox's command for the lapse. Unless it names one call by its
// number, it strikes all of that kind.
func (l lapse) link() []string {
	args := []string{"link", "--ignore", l.call}
	if l.field != "" {
		args = []string{"link", "--drop", l.call, "--field", l.field}
	}
	if !strings.Contains(l.call, ":") {
		args = append(args, "--times", "100")
	}
	if l.twice {
		args = append(args, "--times", "2")
	}
	return args
}

func (e errand) newRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, "")
	files, err := txtar.ParseFile("testdata/read-back.txtar")
	r.check(err)
	r.check(txtar.Write(files, r.Dir))
	r.bundle = "first.yaml"
	if e.kubernetes {
		r.switchToNewModel("pods", "--kubernetes")
		r.bundle = "pods.yaml"
	} else {
		// A machine that was made without a binding can then still be given it.
		r.must("sandbox", "add-space", "--everywhere", "oam")
	}
	r.published()
	if e.prepare != nil {
		e.prepare(r)
	}
	return r
}

// event holds what these tests read of the JSON output.
type event struct {
	Event, Error, State string
	Kind                plan.Kind
	StillToDo           []struct{ Description string } `json:"still-to-do"`
}

// run wants an exit code, and returns the kinds of the changes that were made.
func (e errand) run(r *rig, code int) (kinds []plan.Kind, outcome event) {
	r.t.Helper()
	run := r.background(r.Command("juju-bundler", strings.Fields(e.command+" --format json")...))
	r.check(run.exits(code))
	if printed := run.stdout.String() + run.stderr.String(); strings.Contains(printed, "hunter") {
		r.t.Errorf("a secret was printed:\n%s", printed)
	}
	for line := range strings.Lines(run.stdout.String()) {
		outcome = event{}
		r.check(json.Unmarshal([]byte(line), &outcome))
		if outcome.Event == "change" && outcome.State == "done" {
			kinds = append(kinds, outcome.Kind)
		}
	}
	for _, lacking := range outcome.StillToDo {
		if !strings.Contains(outcome.Error, lacking.Description) {
			r.t.Errorf("the error leaves out %q:\n%s", lacking.Description, outcome.Error)
		}
	}
	return kinds, outcome
}
