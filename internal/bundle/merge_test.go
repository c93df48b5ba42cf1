package bundle_test

import "testing"

func TestOverlaysMergeKeyByKey(t *testing.T) {
	app := func(fields string) string { return "applications: {a: {" + fields + "}}" }
	over := func(name, lower, upper, want string) scenario {
		return scenario{name: name, text: app("charm: a, " + lower), overlays: []string{app(upper)}, want: app("charm: a, " + want)}
	}
	runScenarios(t, []scenario{
		over("an empty application changes nothing", "num_units: 2", "", "num_units: 2"),
		over("scalars and lists replace", "num_units: 2, to: [new, new]", "num_units: 1, to: [lxd:new]", "num_units: 1, to: [lxd:new]"),
		over("null unsets a scalar", "channel: edge", "channel: null", ""),
		over("mappings merge", "options: {p: 1, q: 1, r: 1}", "options: {q: 2, r: null, s: 2}", "options: {p: 1, q: 2, s: 2}"),
		over("null clears a mapping", "options: {p: 1}", "options: null", ""),
		over("an empty mapping does not", "options: {p: 1}", "options: {}", "options: {p: 1}"),
		over("null removes an entry", "storage: {d: 1G}, resources: {r: 1}", "storage: {d: null}, resources: {r: null}", ""),
		over("null resets a binding", "bindings: {db: x}, annotations: {k: v}", "bindings: {db: null}, annotations: {k: null}", `bindings: {db: ""}, annotations: {k: ""}`),
		over("an offer is replaced whole", "offers: {o: {endpoints: x, acl: {ann: read}}}", "offers: {o: {endpoints: z}}", "offers: {o: {endpoints: z}}"),
		over("an empty exposure is removed", "exposed-endpoints: {x: {expose-to-spaces: s}}", "exposed-endpoints: {x: {}}", ""),
		over("scale 0 replaces num_units", "num_units: 3", "scale: 0", "num_units: 0"),
		over("the trust key replaces the option", "options: {trust: true}", "trust: false", "trust: false"),
		over("the trust option replaces the key", "trust: true", "options: {trust: false}", "trust: false"),
		over("a replaced value need not be valid", "base: $BASE, options: {k: 'include-file://absent'}", "base: ubuntu@24.04, options: {k: v}", "base: ubuntu@24.04, options: {k: v}"),
		{
			name:     "documents come before overlays, in order",
			text:     app("charm: a, options: {p: 0, q: 0, r: 0}") + "\n---\n" + app("options: {p: 1, q: 1, r: 1}"),
			overlays: []string{app("options: {q: 2, r: 2}"), "# empty", app("options: {r: 3}")},
			want:     app("charm: a, options: {p: 1, q: 2, r: 3}"),
		}, {
			name:     "null removes an application or a saas with its relations",
			text:     "saas: {s: {url: m.s}}\napplications: {a: {charm: a}, b: {charm: b}, bb: {charm: b}}\nrelations: [[a, b:x], [a, bb], [s, a]]",
			overlays: []string{"saas: {s: }\napplications: {b: }\nrelations: [[a:z, bb]]"},
			want:     "applications: {a: {charm: a}, bb: {charm: b}}\nrelations: [[a, bb], [a:z, bb]]",
		}, {
			name:     "removing what is not there warns",
			text:     "applications: {mysql: {charm: a}}",
			overlays: []string{"applications: {mysq: }"},
			problems: []string{`warning: o1.yaml:1: the overlay removes application "mysq"...did you mean "mysql"?`},
		}, {
			name:     "an overlay does not rename the bundle",
			text:     "name: shop\n" + app("charm: a"),
			overlays: []string{"name: tls\ndescription: Adds TLS."},
			want:     "name: shop\n" + app("charm: a"),
		}, {
			name:     "default-base wins",
			text:     "default-base: ubuntu@20.04\n" + app("charm: a"),
			overlays: []string{"default-base: ubuntu@24.04"},
			want:     "default-base: ubuntu@24.04\n" + app("charm: a"),
		}, {
			name:     "series wins over a base",
			text:     "default-base: ubuntu@20.04\n" + app("charm: a, base: ubuntu@20.04"),
			overlays: []string{"series: jammy\n" + app("series: noble")},
			want:     "default-base: ubuntu@22.04\n" + app("charm: a, base: ubuntu@24.04"),
			problems: []string{"note: o1.yaml:1: each series"},
		}, {
			name:     "only the merged result is checked",
			text:     app("charm: a") + "\nrelations: [[a, b]]",
			overlays: []string{"applications: {b: {charm: b}}"},
			want:     "applications: {a: {charm: a}, b: {charm: b}}\nrelations: [[a, b]]",
		}, {
			name:     "machines are replaced whole",
			text:     "machines: {0: , 1: , 2: }\n" + app("charm: a, num_units: 4, to: [0, 1, 2, lxd:2]"),
			overlays: []string{"machines: {0: {constraints: mem=1G}}"},
			problems: []string{"error: o1.yaml:1: this overlay's machines replace the bundle's, and leave out some that are in use: 1, 2"},
		}, {
			name:     "an overlay uses the bundle's anchors",
			text:     "variables: {port: &data-port eth1}\n" + app("charm: a"),
			overlays: []string{"---\n" + app("options: {p: *data-port}") + "\nstray: 1"},
			want:     app("charm: a, options: {p: eth1}"),
			problems: []string{`warning: o1.yaml:3: unknown bundle key "stray"`},
		},
	})
}
