package plan_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// a describes application a, as either a model or a bundle does.
func a(fields string) string {
	return "applications: {a: {charm: a, " + fields + "}}\n"
}

func TestLiveApplicationsChangeOnlyWhereTheyDiffer(t *testing.T) {
	const (
		narrow   = `exposure: {"": {cidrs: [10.0.0.0/8]}}`
		offer    = "offers: {sql: {endpoints: [sql], acl: {bob: consume}}}"
		packaged = "applications: {a: {charm: packaged, resources: {bin: {revision: 3}, doc: {revision: 1}}}}"
		pair     = "applications: {a: {charm: a}, b: {charm: b}}\n"
	)
	check(t, deploy, []decision{
		{name: "options are compared by type", model: a(`options: {port: "16", ratio: "100000", debug: "true", motd: "0755"}`),
			bundle: a("options: {port: 0x10, ratio: 1e5, debug: yes, motd: 0755}")},
		{name: "only changed options are set", model: a(`options: {port: "80", motd: hi, ratio: "2"}`), bundle: a("options: {port: 81, motd: hi}"),
			want: "configure a port=81; leave unstated a option ratio"},
		{name: "null resets an option that is set", model: a("options: {motd: hi}"), bundle: a("options: {motd: null, port: null}"), want: "configure a motd="},
		{name: "constraints in another spelling", model: a("constraints: 'mem=4096M tags=x,y'"), bundle: a("constraints: 'tags=y,x mem=4G'")},
		{name: "new constraints keep the arch", model: a(""), bundle: a("constraints: mem=1G"), want: "constrain a arch=amd64 mem=1024M"},
		{name: "constraints set by hand", model: a("constraints: mem=1G"), bundle: a(""), want: "leave unstated a constraints"},
		{name: "a changed binding", model: a(`bindings: {"": alpha, sql: alpha}`), bundle: a(`bindings: {"": oam, sql: alpha}`), want: "bind a =oam"},
		{name: "endpoints follow the default", model: a(`bindings: {"": alpha, sql: alpha, admin: oam}`), bundle: a(`bindings: {"": data}`),
			want: "bind a =data sql=data; leave unstated a binding admin"},
		{name: "storage that cannot be read", model: "applications: {a: {charm: osd}}", bundle: "applications: {a: {charm: osd, storage: {data: 1G}}}",
			problems: []string{"note storage is not compared"}},
		{name: "annotations", model: a("annotations: {x: '1', z: '3'}"), bundle: a("annotations: {x: 1, y: 2}"), want: "annotate a y=2"},
		{name: "expose", model: a(""), bundle: a("expose: true"), want: "expose a 0.0.0.0/0,::/0"},
		{name: "unexpose", model: a(narrow), bundle: a("expose: false"), want: "expose a"},
		{name: "narrowed exposure", model: a(narrow), bundle: a("expose: true"), want: "leave narrowed a exposure"},
		{name: "unstated exposure", model: a(narrow), bundle: a(""), want: "leave unstated a exposure"},
		{name: "trust needs its flag", model: a(""), bundle: a("options: {trust: true}"), problems: []string{"error --trust grants it"}},
		{name: "force leaves it untrusted", bundle: a("options: {trust: true}"), options: plan.Options{Force: true},
			want: "deploy a", problems: []string{"warning left untrusted"}},
		{name: "trust is granted", model: a(""), bundle: a("trust: true"), options: plan.Options{Trust: true}, want: "configure a trust=true"},
		{name: "trust already held", model: a(`options: {trust: "true"}`), bundle: a("trust: true")},
		{name: "a newer revision", model: a("revision: 9"), bundle: a(""), want: "leave revision a revision", problems: []string{"warning --refresh"}},
		{name: "a refresh comes before options", model: a(""), bundle: a("channel: stable, revision: 11, options: {port: 1}"), want: "refresh a; configure a port=1"},
		{name: "one changed resource", model: packaged, bundle: "applications: {a: {charm: packaged, resources: {bin: 4, doc: 1}}}",
			want: "add-resources a; refresh a bin=4"},
		{name: "another base", model: a(""), bundle: a("base: ubuntu@24.04"), want: "leave fixed a base", problems: []string{"warning cannot be changed in place"}},
		{name: "no num_units leaves the units", model: "machines: {0: {units: [a/0, a/1]}}", bundle: a("")},
		{name: "no scale leaves the scale", model: "kubernetes: true\n" + a("scale: 3"), bundle: "bundle: kubernetes\n" + a("")},
		{name: "more scale", model: "kubernetes: true\n" + a("scale: 1"), bundle: "bundle: kubernetes\n" + a("scale: 3"), want: "scale a 3"},
		{name: "an unchanged offer", model: a("") + "offers: {sql: {application: a, endpoints: [sql], access: {bob: consume}}}", bundle: a(offer)},
		{name: "a new offer", model: a(""), bundle: a(offer), want: "offer a; grant bob=consume"},
		{name: "an unchanged saas", model: a("") + "saas: {logs: {url: 'c:admin/cos.logs'}}", bundle: a("") + "saas: {logs: {url: admin/cos.logs}}"},
		{name: "a live relation settles an ambiguous one", model: pair + `relations: ["a:sql b:backend"]`, bundle: pair + "relations: [[b, a]]"},
		{name: "an extra relation", model: pair + `relations: ["a:sql b:backend"]`, bundle: pair + "relations: [[a:backend, b]]",
			want: "relate a b; leave extra-relation a:sql b:backend"},
	})
}

func TestWhatJujuWouldRefuseMidway(t *testing.T) {
	const (
		maas  = "pools: {maas: maas, loop: loop}"
		disks = "applications: {osd: {charm: osd, num_units: 1, storage: {data: 'maas,1G'}"
	)
	check(t, deploy, []decision{
		{name: "juju-info cannot be bound", bundle: a("bindings: {juju-info: alpha}"), problems: []string{`error no endpoint "juju-info"`}},
		{name: "MAAS disks for a placed unit", model: maas, bundle: disks + ", to: [new]}}", problems: []string{"error MAAS gives disks only"}},
		{name: "MAAS disks for a unit left to Juju", model: maas, bundle: disks + "}}", want: "deploy osd; add-units osd"},
		{name: "MAAS disks in a container", model: maas, bundle: disks + ", to: ['lxd:new']}}", problems: []string{"error cannot attach that to a container"}},
		{name: "too many disks", bundle: "applications: {osd: {charm: osd, storage: {cache: '2,1G'}}}",
			problems: []string{"error osd: storage cache takes at most 1 instance, not 2"}},
		{name: "an unknown pool", model: maas, bundle: "applications: {osd: {charm: osd, storage: {data: 'ebs,1G'}}}",
			problems: []string{`error osd: storage data comes from pool "ebs", which the model does not have (choose from loop, maas)`}},
		{name: "an offer of container scope", bundle: "applications: {logger: {charm: logger, offers: {logs: {endpoints: [host]}}}}",
			problems: []string{"error offer logs: endpoint host has container scope"}},
		{name: "cores for a pod", model: "kubernetes: true", bundle: "bundle: kubernetes\n" + a("constraints: cores=2"),
			problems: []string{"error a: Kubernetes does not support the constraint cores (use cpu-power"}},
	})
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	check(t, deploy, []decision{{
		name: "five", model: "spaces: [alpha]", bundle: `
applications:
  a: {charm: a, options: {prot: 1}}
  b: {charm: b, options: {port: many}}
  c: {charm: c, bindings: {sql: oam}}
  logger: {charm: logger, num_units: 1}
relations: [[a:sqll, b]]`,
		problems: []string{`error did you mean "port"?`, "error must be a whole number", `error no space "oam"`, "error is subordinate", `error did you mean "sql"?`},
	}})
}

func TestBindingToAlphaNeedsAnAddressOnlyWhereJujuChecksIt(t *testing.T) {
	const (
		model = `
machines: {0: {units: [a/0], spaces: [oam]}}
applications: {a: {bindings: {"": oam, sql: oam}}}`
		bundle = "applications: {a: {charm: a, num_units: 1, bindings: {sql: alpha}}}"
	)
	check(t, deploy, []decision{
		{name: "unchecked", model: model, bundle: bundle, want: "bind a sql=alpha; leave unstated a binding"},
		{name: "checked", model: "capabilities: {checksalpha: true}" + model, bundle: bundle, problems: []string{"error cannot be bound to space alpha"}},
	})
}

func TestOverrideThatNoCharmHasIsAnErrorOnlyIfItWasTyped(t *testing.T) {
	b, _ := loadtest.Load(t, "t: {services: {a: {charm: ch:a}}, overrides: {colour: blue, pasword: x}}", load.Options{Sets: []string{"*.colour=red"}})
	bundletest.CheckProblems(t, deploy(t, plan.Input{Bundle: b, Model: modeltest.Parse(t, "")}).Problems,
		`warning: b.yaml:1: no charm of the bundle has an option "pasword" (did you mean "password"?)`,
		`error: --set *.colour: no charm of the bundle has an option "colour"`)
}
