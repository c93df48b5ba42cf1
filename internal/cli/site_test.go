package cli

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/juju/gnuflag"
)

// withSite parses a command line with -f site.yaml, and applies that file.
func withSite(t *testing.T, a action, text, commandLine string) (*command, []string, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("site.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, f := &command{action: a}, gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
	c.SetFlags(f)
	if err := f.Parse(true, strings.Fields("-f site.yaml "+commandLine)); err != nil {
		t.Fatal(err)
	}
	args, err := c.site.apply(a.info(), f.Args())
	return c, args, err
}

// valueOf returns a flag's value, with a space between those of a list.
func valueOf(c *command, name string) string {
	switch value := c.site.flagSet.Lookup(name).Value.(type) {
	case *repeated:
		return strings.Join(*value, " ")
	case *list:
		return strings.Join(*value, " ")
	default:
		return value.String()
	}
}

func TestCommandLineBeatsTheSiteFileAndListsAddUp(t *testing.T) {
	c, args, err := withSite(t, &deploy{}, `
bundle: own.yaml
name: own
timeout: 45m
trust: yes
no-new-machines: true
overlay: [a.yaml, b.yaml]
only: [db, web]
var: {region: own}
map-machines: {0: node-4, 1: node-7}`,
		"typed.yaml --name typed --no-new-machines=false --overlay c.yaml --only lb --var region=typed --map-machines 1=9,2=3")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"bundle":          "typed.yaml",
		"name":            "typed",
		"timeout":         (45 * time.Minute).String(),
		"trust":           "true",
		"no-new-machines": "false",
		"overlay":         "a.yaml b.yaml c.yaml",
		"only":            "lb",
		"var":             "region=own region=typed",
		"map-machines":    "0=node-4 1=9,2=3",
	}
	got := map[string]string{"bundle": strings.Join(args, " ")}
	for name := range want {
		if name != "bundle" {
			got[name] = valueOf(c, name)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("flags (-want +got):\n%s", diff)
	}
}

func TestEveryCommandTakesOneSiteFile(t *testing.T) {
	for _, a := range actions() {
		info := a.info()
		_, args, err := withSite(t, a, "{model: m, bundle: b.yaml, prune: true, strict: true, origins: true, machines: true}", "")
		if err != nil || (len(args) == 1) != strings.Contains(info.Args, "BUNDLE") {
			t.Errorf("%s %s: got arguments %q and %v", info.Name, info.Args, args, err)
		}
	}
}

func TestTypedModelMustBeTheSites(t *testing.T) {
	for _, test := range []struct{ own, typed, want string }{
		{"prod:admin/os", "", "prod:admin/os"},
		{"prod:admin/os", "-m os", "prod:admin/os"},
		{"admin/os", "--model prod:os", "prod:admin/os"},
		{"prod:admin/os", "-m cos", "refused"},
		{"prod:admin/os", "-m staging:os", "refused"},
		{"prod:admin/os", "-m ann/os", "refused"},
		{"os\ncontroller: prod", "-c prod", "os"},
		{"os\ncontroller: prod", "-c staging", "refused"},
	} {
		c, _, err := withSite(t, &address{}, "model: "+test.own, test.typed)
		got := valueOf(c, "model")
		if err != nil && strings.Contains(err.Error(), "the site file names") {
			got = "refused"
		}
		if got != test.want {
			t.Errorf("%q with %q: got %s and %v, want %s", test.own, test.typed, got, err, test.want)
		}
	}
}

func TestSitesRetryAppliesOnlyToARunThatWaits(t *testing.T) {
	for _, test := range []struct {
		action            action
		text, typed, want string
	}{
		{&deploy{}, "retry: 2", "", "0"},
		{&deploy{}, "retry: 2", "--wait", "2"},
		{&deploy{}, "retry: 2\nwait: true", "", "2"},
		{&deploy{}, "retry: 2\norder: [db]", "", "2"},
		{&wait{}, "retry: 2", "", "2"},
	} {
		c, _, err := withSite(t, test.action, test.text, test.typed)
		if got := valueOf(c, "retry"); err != nil || got != test.want {
			t.Errorf("%+v: got %s and %v", test, got, err)
		}
	}
}

func TestSiteKeyGivesWayToARunThatItIsNotFor(t *testing.T) {
	for _, test := range []struct {
		action                  action
		text, typed, flag, want string
	}{
		{&deploy{}, "confirm: true", "", "confirm", "true"},
		{&deploy{}, "confirm: true", "--no-prompt", "confirm", "false"},
		{&deploy{}, "confirm: true", "--plan p.json", "confirm", "false"},
		{&deploy{}, "confirm: true", "--no-prompt=false", "confirm", "true"},
		{&deploy{}, "out: p.json", "", "out", ""},
		{&deploy{}, "out: p.json", "--dry-run --from-status s.json", "out", ""},
		{&deploy{}, "out: p.json", "--dry-run", "out", "p.json"},
		{&deploy{}, "out: p.json", "--dry-run --plan p.json", "out", ""},
		{&deploy{}, "plan: p.json", "--dry-run --out p.json", "plan", ""},
		{&remove{}, "only: [db]", "--only web", "only", "web"},
		{&remove{}, "except: [db]", "--except web", "except", "db web"},
		{&deploy{}, "refresh: true", "", "refresh", "true"},
		{&lock{}, "refresh: true", "", "refresh", "false"},
	} {
		c, _, err := withSite(t, test.action, test.text, test.typed)
		if got := valueOf(c, test.flag); err != nil || got != test.want {
			t.Errorf("%+v: got %q and %v", test, got, err)
		}
	}
}

func TestBadSiteValueNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"model:":         "model: the key has no value",
		"model: [a]":     "model: the key takes a single value",
		"only: []":       "only: the list is empty",
		"prune: perhaps": "prune: the value must be true or false",
		"parallel: many": "parallel: the value must be a whole number",
		"timeout: 45":    "timeout: write a number and its unit",
		"format: xml":    "format: choose from",
		"site: b.yaml":   `unknown key "site"`,
	} {
		_, _, err := withSite(t, &deploy{}, "name: a\n"+text, "")
		if err == nil || !strings.HasPrefix(err.Error(), "site.yaml:2: "+want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
