package site_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/site"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

var flags = strings.Fields("force from-status map-machines model no-new-machines order overlay set storage var")

// read reads text as fra2/site.yaml, beside a directory named "local".
func read(t *testing.T, text string) (*site.File, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("fra2/local", 0o755), os.WriteFile("fra2/site.yaml", []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	file, problems, err := site.Read("fra2/site.yaml", flags)
	return file, errors.Join(err, wording.Err(problems))
}

func TestValuesAreWhatWouldBeTyped(t *testing.T) {
	for text, want := range map[string][]string{
		"model: prod:admin/m":                            {"prod:admin/m"},
		"overlay: [a.yaml, ../b.yaml, /etc/c.yaml, '-']": {"fra2/a.yaml", "b.yaml", "/etc/c.yaml", "-"},
		"overlay:":                 nil,
		"from-status: status.json": {"fra2/status.json"},
		"var: {mode: 0755, empty: '', k: include-file://k}": {"mode=0755", "empty=", "k=include-file://fra2/k"},
		"var: {hosts: [new, '0'], m: {a: null}}":            {"hosts=- new\n- \"0\"\n", "m=\"a\": null\n"},
		"set: {a.p: 1, b: {q: include-base64://k}}":         {"a.p=1", "b.q=include-base64://fra2/k"},
		"set: [a.p=include-file://k]":                       {"a.p=include-file://fra2/k"},
		"storage: {db: {data: 'ebs,10G'}}":                  {"db:data=ebs,10G"},
		"map-machines: {0: n-4, auto: yes, existing: no}":   {"0=n-4", "auto"},
		"map-machines: 0=4, @hosts.yaml":                    {"0=4,@fra2/hosts.yaml"},
		`order: [mysql, [glance, "nova-*"]]`:                {"mysql", "glance+nova-*"},
	} {
		file, err := read(t, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if diff := cmp.Diff(want, file.Settings[0].Values); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestBundleIsFoundFromAnyDirectory(t *testing.T) {
	for name, want := range map[string]string{
		"./bundle.yaml": "fra2/bundle.yaml",
		".":             "./fra2",
		"local":         "fra2/local",
		"../absent":     "./absent",
		"cos-lite":      "ch:cos-lite",
		"ch:local":      "ch:local",
	} {
		file, err := read(t, "bundle: "+name)
		if err != nil || file.Bundle != want {
			t.Errorf("%s: got %+v and %v, want %s", name, file, err, want)
		}
	}
}

func TestFaultsNameTheirLineAndQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"model: m\noverlays: [a]":          `:2: unknown key "overlays" (did you mean "overlay"?)`,
		"no_new_machines: true":            `:1: unknown key "no_new_machines" (did you mean "no-new-machines"?)`,
		"password: hunter2\ncolour: red":   "dashes)\nfra2/site.yaml:2: unknown key \"colour\"",
		"model: a\nmodel: hunter2":         `:2: key "model" is written twice`,
		"force: false":                     ":1: force is not allowed in a site file (give --force",
		"no-prompt: true":                  ":1: no-prompt is not allowed",
		"destroy-storage: true":            ":1: destroy-storage is not allowed",
		"release-machines: true":           ":1: release-machines is not allowed",
		"show-secrets: true":               ":1: show-secrets is not allowed",
		"bundle:":                          ":1: bundle has no value",
		"bundle: [a, b]":                   ":1: bundle needs a single value here, not a list",
		"model: {a: b}":                    ":1: model needs a single value here, not a mapping",
		"var:\n  a: 1\n  b:":               ":3: var needs a single value here, not nothing",
		"set:\n  a.p: [hunter2]":           ":2: set needs a single value here, not a list",
		"map-machines: {auto: maybe}":      ":1: auto must be true or false",
		"var:\n  a: 1\n  b: *hunter2":      ":3: the alias refers to an anchor that is not defined",
		"model: m\nvar: {a: hunter2":       ":2: cannot parse YAML",
		"model: m\n\x00\x00\x00":           ":2: the line contains a control character",
		"":                                 "site.yaml: the site file is empty",
		"- model":                          ":1: a site file is a mapping",
		"applications: {a: {charm: a}}":    ":1: this is a bundle or an overlay",
		"model: a\n---\nmodel: b":          ":3: a site file has one document",
		strings.Repeat("#", 8<<20) + "\n ": "site.yaml: it is larger than the limit of 8 MiB",
	} {
		_, err := read(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestMissingFileKeepsItsCause(t *testing.T) {
	if _, _, err := site.Read("absent.yaml", flags); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
}
