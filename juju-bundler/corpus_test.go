package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
)

// corpusRefusals are the only causes for which a public bundle may be refused.
var corpusRefusals = regexp.MustCompile(strings.Join([]string{
	// It needs what is not in the corpus.
	`old Charm Store`,
	`cannot read local charm`,
	`has no checkout`,
	`cannot use offer`,
	`which no file defines`,
	`the model has no machine 0`,
	`cells-cell1.yaml:\d+: the relation names`,
	// Juju 4 cannot do it.
	`this controller cannot make kvm containers`,
	`this controller needs a subordinate to have its principal's base`,
	// It has a mistake.
	`vault.yml:33: cannot parse YAML`,
	`wordpress-multidoc/bundle.yaml:20: offer "offer1" has no endpoints`,
	`magpie-lxc.yaml:3: no placement uses machine 0`,
}, "|"))

// TestCorpusDeploysOrIsRefusedFirst takes every public bundle, and each target of every juju-deployer file.
// Each one that deploys must also survive an export.
func TestCorpusDeploysOrIsRefusedFirst(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	for _, kind := range []string{"bundle", "k8s-bundle", "legacy-v4"} {
		for _, file := range bundletest.Corpus(t, kind) {
			t.Run(file.Name, func(t *testing.T) {
				t.Parallel()
				var modelFlags []string
				if kind == "k8s-bundle" {
					modelFlags = []string{"--kubernetes"}
				}
				if r := newRig(t, file.Path, modelFlags...); r.deployOrBeRefused(file.Path, anyBundleFlags...) {
					r.checkRoundTrip(file.Path, modelFlags)
				}
			})
		}
	}
	for _, file := range bundletest.Corpus(t, "deployer") {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, file.Path)
			for target := range strings.FieldsSeq(r.must("juju-bundler", "render", file.Path, "--list-targets")) {
				// Nothing but Bundler reads this format, so a target's words are those of its rendering.
				words := filepath.Join(r.Dir, "rendered.yaml")
				rendered, _ := r.Run("juju-bundler", "render", file.Path, "--target", target, "--lenient")
				r.check(os.WriteFile(words, []byte(rendered), 0o600))
				if r.deployOrBeRefused(words, append([]string{"--target", target}, anyBundleFlags...)...) {
					r.checkRoundTrip(words, nil)
					r = newRig(t, file.Path)
				}
			}
		})
	}
}

// deployOrBeRefused fails the test unless a deploy makes the model that a file
// describes, or changes nothing for a known cause.
func (r *rig) deployOrBeRefused(words string, flags ...string) (deployed bool) {
	r.t.Helper()
	// A faulty file gives no stand-ins, and is then refused for its fault.
	if _, err := r.Run("sandbox", "publish", words); err == nil {
		r.must("sandbox", "prepare", words)
	}
	var refusal error
	_, writes := r.traffic(func() { refusal = r.bundler("deploy", flags...) })
	if refusal == nil {
		r.t.Log("deployed")
		r.wantAsFileSays(words)
		r.wantNoChanges(flags...)
		return true
	}
	var causes []string
	for _, line := range errorLine.FindAllString(refusal.Error(), -1) {
		if cause := corpusRefusals.FindString(line); cause != "" {
			causes = append(causes, cause)
		} else if !followsFromARefusal.MatchString(line) {
			r.t.Errorf("it is refused for an unknown cause: %s", line)
		}
	}
	if len(causes) == 0 || count(writes, "Charms.AddCharm") < len(writes) {
		r.t.Fatalf("it failed, after the writes %v: %v", writes, refusal)
	}
	r.t.Log("refused:", causes[0])
	return false
}

// followsFromARefusal matches the count of errors, and the lack of stand-ins for a file that could not be read.
var followsFromARefusal = regexp.MustCompile(`^ERROR found \d+ errors?|cannot find \S+ in Charmhub`)
