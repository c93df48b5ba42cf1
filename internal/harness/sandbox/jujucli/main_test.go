package jujucli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// juju runs a command line, with "typed" as its input.
func juju(line string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = streams{strings.NewReader("typed"), &out, &errs}.main(strings.Fields(line))
	return code, out.String(), errs.String()
}

// installPlugin makes a script the only plugin, juju-test. There is no client store.
func installPlugin(t *testing.T, script string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "juju-test"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("JUJU_DATA", "")
	t.Setenv("JUJU_MODEL", "inherited")
	t.Setenv("JUJU_CONTROLLER", "")
}

func TestPluginGetsArgumentsInputAndEnvironment(t *testing.T) {
	installPlugin(t, `read -r input; echo "$*|$JUJU_MODEL|$JUJU_CONTROLLER|$input"`)
	for line, want := range map[string]string{
		"test deploy b.yaml":            "deploy b.yaml|inherited||typed",
		"test deploy -m a -c b":         "deploy -m a -c b|a|b|typed",
		"test --model a --controller b": "--model a --controller b|a|b|typed",
		"test --model=a -cb":            "--model=a -cb|inherited||typed",
		"help test deploy":              "--help deploy|inherited||typed",
	} {
		if code, stdout, stderr := juju(line); code != 0 || stdout != want+"\n" {
			t.Errorf("juju %s: got exit %d and %q, want %q\n%s", line, code, stdout, want, stderr)
		}
	}
}

func TestExitCodes(t *testing.T) {
	installPlugin(t, `case $1 in fail) exit 3;; die) kill -KILL $$;; esac`)
	for _, test := range []struct {
		line   string
		code   int
		stderr string
	}{
		{"test fail", 3, ""},
		{"test die", 1, "ERROR signal: killed"},
		{"bootstrap", 2, `ERROR juju: "bootstrap" is not a juju command. See "juju --help".`},
		{"-m a test", 2, "ERROR option provided but not defined: -m"},
		{"status --watch", 2, "ERROR option provided but not defined: --watch"},
		{"status --format xml", 2, `ERROR invalid value "xml" for option --format: unknown format "xml"`},
		{"constraints", 2, "ERROR usage: juju constraints APP"},
		{"status", 1, "ERROR JUJU_DATA must name the client store of a sandbox"},
	} {
		if code, _, stderr := juju(test.line); code != test.code || strings.TrimSpace(stderr) != test.stderr {
			t.Errorf("juju %s: got exit %d and %q, want %d and %q", test.line, code, stderr, test.code, test.stderr)
		}
	}
}

func TestRefusesAStoreThatIsNotASandbox(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "controllers.yaml"), []byte("controllers: {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JUJU_DATA", dir)
	if code, _, stderr := juju("status"); code != 1 || !strings.Contains(stderr, "not a sandbox's") {
		t.Errorf("got exit %d and %q", code, stderr)
	}
}

func TestUsageSaysThatItIsNotJuju(t *testing.T) {
	for _, line := range []string{"", "--help", "help deploy", "deploy --help"} {
		if code, stdout, _ := juju(line); code != 0 || !strings.Contains(stdout, "It is not Juju.") {
			t.Errorf("juju %s: got exit %d and %q", line, code, stdout)
		}
	}
}
