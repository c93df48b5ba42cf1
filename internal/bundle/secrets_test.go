package bundle_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/render"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

func withSecrets(section string) string {
	return "applications: {a: {charm: a}}\nsecrets: " + section + "\n"
}

func TestSecretsAreReadAndMergedByKey(t *testing.T) {
	two := withSecrets("{db: {content: {one: a, two: b}}, tls: }")
	runScenarios(t, []scenario{
		{name: "no content", text: withSecrets("{a: , b: {content: }}"), want: withSecrets("{a: {}, b: {}}")},
		{name: "values stay as written", text: withSecrets("{db: {content: {pin: 0755, flag: yes}}}"),
			want: withSecrets("{db: {content: {pin: '0755', flag: 'yes'}}}")},
		{name: "base64", text: withSecrets("{db: {content: {key#base64: aGk=}}}"), want: withSecrets("{db: {content: {key: hi}}}")},
		{name: "an overlay merges keys", text: two, overlays: []string{"secrets: {db: {content: {one: , two: c, new: d}}, tls: {content: {key: e}}}"},
			want: withSecrets("{db: {content: {two: c, new: d}}, tls: {content: {key: e}}}")},
		{name: "an overlay drops content, or a secret", text: two, overlays: []string{"secrets: {db: {content: }, tls: }"}, want: withSecrets("{db: {}}")},
		{name: "a secret and an application of one name", text: withSecrets("{a: {}}") + "saas: {s: {url: m.s}}\nrelations: [[a, s]]",
			overlays: []string{"secrets: {a: }"}, want: "applications: {a: {charm: a}}\nsaas: {s: {url: m.s}}\nrelations: [[a, s]]"},
		{name: "a home for anchors", text: "secrets: {db: &pw x, all: {mq: &mq y}}\napplications: {a: {charm: a, options: {p: *pw}}}",
			want: "applications: {a: {charm: a, options: {p: x}}}"},
		{name: "a list of anchors", text: "secrets: [&pw x]\napplications: {a: {charm: a, options: {p: *pw}}}",
			want: "applications: {a: {charm: a, options: {p: x}}}"},
		{name: "anchored content", text: withSecrets("{db: {content: &c {key: x}}, mq: {content: *c}}"),
			want: withSecrets("{db: {content: {key: x}}, mq: {content: {key: x}}}")},
		{name: "an empty value", text: withSecrets("{db: {content: {key: ''}}}"), problems: []string{`warning: b.yaml:2: key "key" of secret "db" is empty`}},
		{name: "a name with its scheme", text: withSecrets("{'secret:db': {}}"), problems: []string{`error: b.yaml:2: secret name "secret:db" is not valid`}},
	})
}

func TestFaultySecretIsReportedWithoutItsValue(t *testing.T) {
	const planted = "hunter2"
	for secret, want := range map[string]string{
		planted:                                                      "the secret must be a mapping",
		"{content: hunter2}":                                         "a secret's content must be a mapping",
		"{content: [operator=hunter2]}":                              "a secret's content must be a mapping",
		"{content: {}}":                                              `secret "db" has empty content`,
		"{content: {hunter2}}":                                       `a key of secret "db" has no value`,
		"{content: {operator=hunter2: x, key: y}}":                   `a key of secret "db" is not valid`,
		"{content: {pw: hunter2}}":                                   `a key of secret "db" is not valid`,
		"{content: {key#file: hunter2}}":                             `a key of secret "db" ends in #file`,
		"{content: {key: [hunter2]}}":                                `secret key "key" must be a single value`,
		"{content: {key#base64: hunter2}}":                           `key "key" of secret "db" is not base64`,
		"{content: {key: a, key#base64: aGk=}}":                      `secret "db" has the key "key" both with and without #base64`,
		"{content: {one: a, two: 'include-file://absent'}}":          `cannot include a file in secret key "two"`,
		"{content: {key: " + strings.Repeat(planted, 110_000) + "}}": `secret "db" is too large`,
	} {
		b, problems := loadtest.Load(t, withSecrets("{db: "+secret+"}"), load.Options{})
		bundletest.CheckProblems(t, problems, "error: b.yaml:2: "+want)
		if strings.Contains(wording.Lines(problems), planted) {
			t.Errorf("the report shows the value: %s", wording.Lines(problems))
		}
		if got := b.Secrets["db"]; !got.Unread || got.Content != nil {
			t.Errorf("%.40s: got %+v, want no content at all", secret, got)
		}
	}
}

func TestSecretKeepsTheBytesOfItsFiles(t *testing.T) {
	files := map[string]string{"text": "line\n", "binary": "\xff\x00", "nested": "include-file://text"}
	dir := writeFiles(t, files)
	b := loadtest.MustLoad(t, withSecrets(fmt.Sprintf("{db: {content: {text: %q, binary#base64: %q, nested: %q}}}",
		"include-file://"+filepath.Join(dir, "text"), "include-base64://"+filepath.Join(dir, "binary"), "include-file://"+filepath.Join(dir, "nested"))))
	rendered, warnings := render.Bundle(b, false)
	bundletest.CheckProblems(t, warnings, "warning: b.yaml:2: juju deploy does not know the secrets section")
	again := loadtest.MustLoad(t, string(rendered))
	for key, want := range files {
		read, reread := b.Secrets["db"].Content[key].Content, again.Secrets["db"].Content[key].Content
		if read.Reveal() != want || !read.IsSecret() || reread != read {
			t.Errorf("%s is %q, and %q once rendered, want the secret %q", key, read.Reveal(), reread.Reveal(), want)
		}
	}
}

func TestOverlayIsCreditedWithTheSecretsThatItAdds(t *testing.T) {
	b := loadtest.MustLoad(t, withSecrets("{own: {}}"), "secrets: {own: {content: {key: x}}, added: {}, brief: {}}", "secrets: {brief: }")
	if got := b.OverlayFiles[0].Secrets; !slices.Equal(got, []string{"added"}) {
		t.Errorf("got %q, want only the one that it added and that stayed", got)
	}
}
