package bundle_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

func at(line int) diag.Pos {
	return diag.Pos{File: "b.yaml", Line: line}
}

func TestEveryFieldWithItsLine(t *testing.T) {
	got, problems := loadtest.Load(t, loadtest.EveryField, load.Options{})
	bundletest.CheckProblems(t, problems)
	image, err := filepath.Abs("no-such-directory/org/x:1.2")
	if err != nil {
		t.Fatal(err)
	}
	noble := base.MustParseBaseFromString("ubuntu@24.04")
	web := &bundle.Application{
		Name:     "web",
		At:       at(9),
		Charm:    bundle.Charm{Name: "wordpress", At: at(10)},
		Channel:  bundle.Stated(charm.Channel{Track: "6.1", Risk: charm.Stable}, at(11)),
		Revision: bundle.Stated(12, at(12)),
		Base:     bundle.Stated(noble, at(13)),
		Units:    bundle.Stated(2, at(14)),
		To: []bundle.Placement{
			{At: at(15), Target: bundle.OnMachine, Name: "0"},
			{At: at(15), Target: bundle.OnMachine, Name: "0", Container: instance.LXD},
		},
		Constraints: bundle.Stated(constraints.MustParse("cores=2"), at(16)),
		Options: map[string]bundle.Text{
			"port":  {Content: sensitive.Plain("80"), At: at(17), Bare: true},
			"title": {Content: sensitive.Plain("Shop"), At: at(17)},
			"unset": {At: at(17), Null: true},
		},
		Trust:       bundle.Stated(true, at(17)),
		Annotations: map[string]bundle.Text{"owner": {Content: sensitive.Plain("sales"), At: at(18), Bare: true}},
		Bindings:    map[string]bundle.Field[string]{"": bundle.Stated("internal", at(19)), "website": bundle.Stated("public", at(19))},
		Storage: map[string]bundle.Field[storage.Directive]{
			"data": bundle.Stated(storage.Directive{Constraints: storage.Constraints{Pool: "ebs", Size: 10240, Count: 2}}, at(20)),
		},
		Devices: map[string]bundle.Field[devices.Constraints]{
			"gpu": bundle.Stated(devices.Constraints{Type: "nvidia.com/gpu", Count: 2, Attributes: map[string]string{"a": "b"}}, at(21)),
		},
		Resources: map[string]bundle.Resource{
			"bin":    {At: at(22), Revision: 3},
			"img":    {At: at(22), Source: "org/x:1.2", Path: image},
			"latest": {At: at(22), Revision: -1},
		},
		Expose:           bundle.Stated(false, at(23)),
		ExposedEndpoints: map[string]bundle.Exposure{"website": {At: at(25), Spaces: []string{"public"}, CIDRs: []string{"10.0.0.0/8"}}},
		Offers: map[string]*bundle.Offer{"site": {
			Name: "site", At: at(27), Endpoints: []string{"website"},
			ACL: map[string]bundle.Field[string]{"ann": bundle.Stated("consume", at(27))},
		}},
	}
	want := &bundle.Bundle{
		Name:        "shop",
		Description: "A shop.",
		DefaultBase: bundle.Stated(base.MustParseBaseFromString("ubuntu@22.04"), at(3)),
		Saas:        map[string]*bundle.Saas{"logs": {At: at(5), URL: "ops:admin/cos.loki"}},
		Machines: map[string]*bundle.Machine{"0": {
			ID: "0", At: at(7), Base: bundle.Stated(noble, at(7)),
			Constraints: bundle.Stated(constraints.MustParse("mem=4G"), at(7)),
			Annotations: map[string]bundle.Text{"rack": {Content: sensitive.Plain("7"), At: at(7), Bare: true}},
		}},
		Applications: map[string]*bundle.Application{"web": web},
		Relations:    []bundle.Relation{{At: at(29), Ends: [2]object.Endpoint{{Application: "web", Name: "logging"}, {Application: "logs"}}}},
		Overrides:    map[string]bundle.Text{},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("bundle (-want +got):\n%s", diff)
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "faulty parts are left out",
		text: `saas:
  logs: {url: nonsense}
applications:
  web:
    charm: web
    channel: 1/sable
    base: "22.04"
    num_units: three
    expose: maybe
    constraints: mem=lots
    options: {good: 1, list: [a]}
    annotations: {a.b: c}
    bindings: {db: Not A Space}
    storage: {Data: 1G, logs: "1G,2G"}
    devices: {gpu: "0,x"}
    exposed-endpoints: {a: {expose-to-cidrs: [10.0.0.1]}, b: {}}
    offers: {a: {endpoints: [db], acl: {ann: write, "!": read}}, b: {}}
  db: {charm: db, revision: 3}
  Cache: {charm: cache}
  lost: {num_units: 1}
relations:
  - [web, logs]
  - [web, lost]
  - [web, Cache]
  - [wbe, db]
  - [web:a, web:b]
  - [web]
  - ["web:", db]
  - [web, db]
`,
		want: `applications:
  web: {charm: web, options: {good: 1}, offers: {a: {endpoints: [db]}}}
  db: {charm: db}
relations: [[web, db]]`,
		problems: []string{
			`error: b.yaml:2: cannot read offer URL "nonsense"`,
			`error: b.yaml:6: cannot read channel "1/sable"`,
			`error: b.yaml:7: cannot read base "22.04"...ubuntu@24.04`,
			`error: b.yaml:8: cannot read num_units "three": it is not a whole number`,
			`error: b.yaml:9: expose must be true or false`,
			`error: b.yaml:10: cannot read constraints: bad "mem"`,
			`error: b.yaml:11: option "list" must be a single value, not a list`,
			`error: b.yaml:12: annotation key "a.b" contains a dot`,
			`error: b.yaml:13: cannot read space "Not A Space"`,
			`error: b.yaml:14: cannot read storage directive "1G,2G"`,
			`error: b.yaml:14: storage name "Data" is not valid`,
			`error: b.yaml:15: cannot read device directive "0,x"`,
			`error: b.yaml:16: cannot read CIDR "10.0.0.1"`,
			`error: b.yaml:16: exposed endpoint "b" names no spaces and no CIDRs`,
			`error: b.yaml:17: access level "write"`,
			`error: b.yaml:17: offer "b" has no endpoints`,
			`error: b.yaml:17: user name "!"`,
			`error: b.yaml:18: application "db" has a revision but no channel`,
			`error: b.yaml:19: application name "Cache" is not valid`,
			`error: b.yaml:20: application "lost" has no charm`,
			`error: b.yaml:25: the relation names "wbe"...web`,
			`error: b.yaml:26: the relation joins "web" to itself`,
			`error: b.yaml:27: a relation must be a list of two endpoints`,
			`error: b.yaml:28: cannot read endpoint "web:"`,
		},
	}})
}

func TestInconsistentBundlesAreReported(t *testing.T) {
	runScenarios(t, []scenario{{
		name:     "an exported remote consumer is skipped",
		text:     "saas: {remote-1a2b: {}}\napplications: {a: {charm: a}}\nrelations: [[a:db, remote-1a2b:db]]",
		want:     "applications: {a: {charm: a}}",
		problems: []string{`note: b.yaml:1: saas "remote-1a2b" is skipped`},
	}, {
		name:     "any other saas needs a URL and a name of its own",
		text:     "saas:\n  a: {url: m.x}\n  b: {}\napplications: {a: {charm: a}}",
		problems: []string{`error: b.yaml:2: saas "a" has the name of the application at b.yaml:4`, `error: b.yaml:3: saas "b" has no url`},
	}, {
		name:     "two saas cannot be related",
		text:     "saas: {x: {url: m.x}, z: {url: m.z}}\napplications: {a: {charm: a}}\nrelations: [[x, z]]",
		problems: []string{"error: b.yaml:3: the relation joins two saas"},
	}, {
		name: "equal relations collapse",
		text: "applications: {a: {charm: a}, b: {charm: b}}\nrelations: [[a:x, b], [b, a:x], [a:z, b], [a:x, b]]",
		want: "applications: {a: {charm: a}, b: {charm: b}}\nrelations: [[a:x, b], [a:z, b]]",
	}, {
		name:     "an offer's name is the model's",
		text:     "applications:\n  a: {charm: a, offers: {o: {endpoints: x}}}\n  b: {charm: b, offers: {o: {endpoints: x}}}",
		problems: []string{`error: b.yaml:3: applications "a" and "b" both have an offer named "o"`},
	}, {
		name:     "expose with exposed-endpoints stays narrow",
		text:     "applications: {a: {charm: a, expose: true, exposed-endpoints: {x: {expose-to-spaces: s}}}}",
		want:     "applications: {a: {charm: a, exposed-endpoints: {x: {expose-to-spaces: [s]}}}}",
		problems: []string{`error: b.yaml:1: application "a" has both "expose: true" and exposed-endpoints`},
	}, {
		name: "synonyms must agree",
		text: "applications:\n  a: {charm: a, trust: no, options: {trust: yes}}\n  b: {charm: b, num_units: 1, scale: 2}\n  c: {charm: c, base: ubuntu@24.04, series: jammy}",
		problems: []string{
			"note: b.yaml:4: each series",
			`error: b.yaml:2: the option "trust" contradicts`,
			"error: b.yaml:3: scale is 2, but num_units is 1",
			`error: b.yaml:4: series "jammy" is ubuntu@22.04, but the base is ubuntu@24.04`,
		},
	}, {
		name:     "an image needs a base",
		text:     "applications:\n  a: {charm: a, constraints: image-id=x}\n  b: {charm: b, constraints: image-id=x, base: ubuntu@24.04}",
		problems: []string{"error: b.yaml:2: the image-id constraint needs a base"},
	}, {
		name:     "Kubernetes has no machines or placement",
		text:     "bundle: kubernetes\nmachines: {0: {}}\napplications: {a: {charm: a, num_units: 2, placement: disk=ssd, series: kubernetes}}",
		want:     "bundle: kubernetes\napplications: {a: {charm: a, scale: 2}}",
		problems: []string{`warning: b.yaml:3: "placement" is ignored`, "error: b.yaml:2: a Kubernetes bundle cannot have machines"},
	}, {
		name:     "machines have no placement key and no type",
		text:     "bundle: iaas\napplications: {a: {charm: a, placement: disk=ssd}}",
		problems: []string{`error: b.yaml:1: cannot read bundle type "iaas"`, `error: b.yaml:2: "placement" is only for Kubernetes`},
	}, {
		name:     "no applications",
		text:     "description: nothing",
		problems: []string{"error: b.yaml:1: the bundle has no applications"},
	}, {
		name:     "only comments",
		text:     "# nothing\n---\n",
		problems: []string{"error: b.yaml: the bundle is empty"},
	}, {
		name:     "not a mapping",
		text:     "- a",
		problems: []string{"error: b.yaml:1: a bundle is a mapping...not a list"},
	}, {
		name:     "named targets in a later document",
		text:     "applications: {a: {charm: a}}\n---\nprod: {inherits: common}",
		problems: []string{"error: b.yaml:3: this is a juju-deployer file with named targets"},
	}})
}

func TestMisspeltKeysAreErrorsAndOtherKeysWarn(t *testing.T) {
	const misspelt = "base: ubuntu@22.04\napplications:\n  a:\n    charm: a\n    contstraints: mem=1G"
	runScenarios(t, []scenario{{
		name: "a near miss is an error",
		text: misspelt,
		problems: []string{
			`error: b.yaml:1: unknown bundle key "base" (did you mean "default-base"?)`,
			`error: b.yaml:5: unknown application key "contstraints" (did you mean "constraints"?)`,
		},
	}, {
		name:     "or a warning when lenient",
		text:     misspelt,
		opts:     load.Options{Lenient: true},
		want:     "applications: {a: {charm: a}}",
		problems: []string{`warning: b.yaml:1: unknown bundle key "base" is ignored`, "warning: b.yaml:5: unknown application key"},
	}, {
		name:     "a misspelt key causes no further error",
		text:     "machnies: {0: {}}\napplications:\n  a: {chram: a, num_units: 1, to: [0]}",
		problems: []string{`error: b.yaml:1: ..."machines"?`, `error: b.yaml:3: ..."charm"?`},
	}, {
		name:     "other keys warn once",
		text:     "applications:\n  a: {charm: a, _repo: x}\n  b: {charm: b, _repo: x}",
		problems: []string{`warning: b.yaml:2: unknown application key "_repo"`},
	}, {
		name: "variables, docs and holders of anchors are silent",
		text: "docs: x\nvariables: {v: 1}\nshared: {k: &k a}\nbase: &b ubuntu@22.04\napplications: {a: {charm: *k, base: *b}}",
		want: "applications: {a: {charm: a, base: ubuntu@22.04}}",
	}})
}

func TestLooseTypesReadLikeCleanOnes(t *testing.T) {
	const clean = `{machines: {"0": {}}, applications: {a: {charm: a, num_units: 1, to: ["lxd:0"], expose: true, constraints: "mem=1G tags=x,z"}}}`
	loose := func(fields string) string {
		return "saas:\nrelations:\nmachines:\n  0:\napplications:\n  a: {charm: a, " + fields + "}"
	}
	runScenarios(t, []scenario{
		{name: "text", want: clean, text: loose(`num_units: "1", to: lxd:0, expose: "Yes", constraints: [mem=1G, "tags=x,z"], options: []`)},
		{name: "others", want: clean, text: loose(`num_units: 1.0, to: [lxd: 0], expose: on, constraints: {mem: 1G, tags: [x, z]}, bindings: `)},
		{
			name:     "in an overlay",
			text:     "{machines: {0: {}}, applications: {a: {charm: a}}}",
			overlays: []string{`applications: {a: {num_units: "1", to: 0}}`},
			want:     "{machines: {0: {}}, applications: {a: {charm: a, num_units: 1, to: [0]}}}",
		},
		{
			name:     "doubtful numbers",
			text:     "applications:\n  a: {charm: a, num_units: 010}\n  b: {charm: b, num_units: -1}",
			problems: []string{"error: b.yaml:2: ...octal", "error: b.yaml:3: ...negative"},
		},
	})
}

func TestOptionsStayAsWritten(t *testing.T) {
	for _, text := range []string{"no", "0755", "1.10", "2024.1", "01182252", "1e3", "0x1F", "2024-01-01", "1:30", "True"} {
		got := loadtest.MustLoad(t, "applications: {a: {charm: a, options: {o: "+text+"}}}").Applications["a"].Options["o"]
		if want := (bundle.Text{Content: sensitive.Plain(text), At: at(1), Bare: true}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestOldSpellingsAreTranslatedOrExplained(t *testing.T) {
	charmed := func(url string) string { return "applications: {a: {charm: '" + url + "'}}" }
	runScenarios(t, []scenario{{
		name: "one note for each kind",
		text: `series: jammy
machines: {0: {series: focal}}
services:
  a: {charm: "cs:a", num_units: 2, to: ["lxc:0", "lxc:0"]}
  b: {charm: "cs:focal/b"}`,
		want: `default-base: ubuntu@22.04
machines: {0: {base: ubuntu@20.04}}
applications:
  a: {charm: a, num_units: 2, to: ["lxd:0", "lxd:0"]}
  b: {charm: b, base: ubuntu@20.04}`,
		problems: []string{"note: b.yaml:1: each series", `note: b.yaml:4: "lxc:"`, `note: b.yaml:4: "services"`, `note: b.yaml:4: each "cs:"`},
	}, {
		name:     "a platform in the URL",
		text:     charmed("ch:arm64/jammy/a"),
		want:     "applications: {a: {charm: a, base: ubuntu@22.04, constraints: arch=arm64}}",
		problems: []string{"note: b.yaml:1: each series"},
	}, {
		name: "--base replaces every base",
		text: "series: hoary\nmachines: {0: {base: junk}}\napplications: {a: {charm: 'ch:warty/a', num_units: 1, to: 0}, b: {charm: b}}",
		opts: load.Options{Base: "ubuntu@24.04"},
		want: "default-base: &b ubuntu@24.04\nmachines: {0: {base: *b}}\napplications: {a: {charm: a, base: *b, num_units: 1, to: 0}, b: {charm: b}}",
	},
		{name: "a bad --base", text: charmed("a"), opts: load.Options{Base: "noble"}, problems: []string{`error: --base: cannot read base "noble"`}},
		{name: "an unknown series", text: "series: hoary\n" + charmed("a"), problems: []string{`error: b.yaml:1: unknown series "hoary"...--base`}},
		{name: "an owner", text: charmed("cs:~team/xenial/a-3"), problems: []string{`error: b.yaml:1: ...another publisher's..."team-a"`}},
		{name: "a store revision", text: charmed("cs:a-3"), problems: []string{"error: b.yaml:1: ...old Charm Store"}},
		{name: "a Charmhub revision", text: charmed("ch:a-3"), problems: []string{`error: b.yaml:1: ..."revision: 3"`}},
		{name: "a path with no dot", text: charmed("charms/a"), problems: []string{`error: b.yaml:1: ...a path starts with "./"`}},
	})
}

func TestRepeatedKeysAreReported(t *testing.T) {
	const twice = "applications:\n  a: {charm: x}\n  a: {charm: z}"
	runScenarios(t, []scenario{
		{name: "an error", text: twice, problems: []string{`error: b.yaml:3: key "a" is written twice, first on line 2`}},
		{
			name: "lenient", text: twice, opts: load.Options{Lenient: true},
			want: "applications: {a: {charm: z}}", problems: []string{"warning: b.yaml:3: key"},
		},
		{name: "equal values", text: "applications: {a: {charm: a, charm: a}}", problems: []string{`warning: b.yaml:1: key "charm"`}},
	})
}

func TestProblemsQuoteNoSecret(t *testing.T) {
	for _, value := range []string{"*hunter2", "!hunter2", "@hunter2", "[hunter2]", "{hunter2: x}", "x: hunter2", `"hunter2`, "!!binary hunter2!"} {
		for _, key := range []string{"password", "trust"} {
			_, problems := loadtest.Load(t, "applications:\n  a:\n    charm: a\n    options:\n      "+key+": "+value+"\n", load.Options{})
			bundletest.CheckProblems(t, problems, "error: b.yaml:5: ")
			if strings.Contains(wording.Lines(problems), "hunter2") {
				t.Errorf("%s is quoted in: %s", value, wording.Lines(problems))
			}
		}
	}
}

func TestKeysOfOfficialBundlesAreSilent(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "at the top",
		text: "type: bundle\nwebsite: [x]\nissues: x\nsource: x\nlinks: {contact: x}\napplications: {a: {charm: a}}",
		want: "applications: {a: {charm: a}}",
	}, {
		name:     "a key that is spelt like one is no error",
		text:     "sources: x\napplications: {a: {charm: a}}",
		problems: []string{`warning: b.yaml:1: unknown bundle key "sources"`},
	}})
}

func TestExportedLocalURLNamesTheUploadedCharm(t *testing.T) {
	dir := writeFiles(t, map[string]string{"on-disk-2/metadata.yaml": "", "b.yaml": `applications:
  a: {charm: "local:a-0"}
  b: {charm: "local:jammy/my-db-12"}
  c: {charm: "local:on-disk-2"}
  d: {charm: "local:d"}`})
	b, _, problems := load.Bundle(bundletest.Open(t, filepath.Join(dir, "b.yaml")), load.Options{})
	bundletest.CheckProblems(t, problems)
	for name, want := range map[string]bundle.Charm{
		"a": {Uploaded: "local:a-0"},
		"b": {Uploaded: "local:jammy/my-db-12"},
		"c": {Path: filepath.Join(dir, "on-disk-2")},
		"d": {Path: filepath.Join(dir, "d")},
	} {
		got := b.Applications[name].Charm
		want.At = got.At
		if got != want {
			t.Errorf("%s has charm %+v, want %+v", name, got, want)
		}
	}
	loadtest.CheckFixedPoint(t, b)
}
