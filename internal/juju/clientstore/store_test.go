package clientstore

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
)

var usualFiles = map[string]string{
	"controllers.yaml": `
current-controller: prod
controllers:
  prod: {uuid: 1111, api-endpoints: ['192.0.2.5:17070'], unknown-key: [1]}
  lab: {uuid: 2222, public-hostname: lab.example}
`,
	"accounts.yaml": `
controllers:
  prod: {user: admin@local, password: 007}
  lab: {user: ann@example.com}
`,
	"models.yaml": `
controllers:
  prod:
    current-model: admin/web
    models:
      admin/web: {uuid: aaaaaa11, type: iaas}
      bob/web: {uuid: aaaaaa22, type: caas}
      admin/partial: {type: iaas}
  lab:
    models:
      ann-example-com/web: {uuid: bbbbbb11, type: iaas}
`,
}

// openWith opens the usual store, with one file added or replaced.
func openWith(t *testing.T, name, text string) (*Store, error) {
	t.Helper()
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range usualFiles {
		write(name, text)
	}
	write(name, text)
	return Open(dir)
}

func mustOpenWith(t *testing.T, name, text string) *Store {
	t.Helper()
	s, err := openWith(t, name, text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestModelIsChosenByJujusRules(t *testing.T) {
	t.Parallel()
	s := mustOpenWith(t, "credentials.yaml", "is not read: [")
	find := func(r Request) string {
		choice, err := s.Choose(r)
		if err != nil {
			return err.Error()
		}
		account, _ := s.Account(choice.Controller)
		m, err := choice.Find(s.Models(choice.Controller), account.User)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprintf("%s:%s %t", choice.Controller, m.Name, m.Kubernetes)
	}
	for r, want := range map[Request]string{
		{}:                                      "prod:admin/web false",
		{Model: "prod:"}:                        "prod:admin/web false",
		{Model: "bob/web", EnvModel: "absent"}:  "prod:bob/web true",
		{EnvModel: "bob/web"}:                   "prod:bob/web true",
		{Model: "aaaaaa2"}:                      "prod:bob/web true",
		{Model: "web", Controller: "lab"}:       "lab:ann-example-com/web false",
		{Model: "web", EnvModel: "lab:other"}:   "lab:ann-example-com/web false",
		{Model: "prod:web", Controller: "lab"}:  "prod:admin/web false",
		{EnvModel: "lab:x", Controller: "prod"}: "model lab:ann@example.com/x not found", // The identifier's own prefix wins.
		{Model: "aaaaaa"}:                       "could be more than one model",
		{Model: "aaaaa"}:                        "model prod:admin/aaaaa not found",
		{Model: "partial"}:                      "model prod:admin/partial not found",
		{Controller: "absent"}:                  "controller absent not found",
		{Controller: "lab"}:                     "no model is selected on controller lab",
		{Model: "web", EnvModel: "lab:web", Controller: "prod"}: "JUJU_MODEL names controller lab",
	} {
		if got := find(r); !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q", r, got, want)
		}
	}
}

func TestAccountReadsHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	clean := usualFiles["accounts.yaml"]
	for _, text := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n")} {
		if got, _ := mustOpenWith(t, "accounts.yaml", text).Account("prod"); got != (Account{User: "admin", Password: "007"}) {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestDamagedFileIsNamedAndNotQuoted(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"controllers:\n  prod: hunter2\n":                  "is damaged near line 2",
		"controllers:\n  prod: {password: *hunter2}\n":     "is damaged",
		"controllers:\n  prod: {password: !!int hunter2}":  "is damaged",
		"controllers:\n  prod:\n    password: \"hunter2\n": "is damaged near line",
		"controllers:\n  hunter2: {}\n  hunter2: {}\n":     "is damaged near line 3",
		"hunter2\x00": "is damaged",
	} {
		_, err := openWith(t, "accounts.yaml", text)
		if err == nil || !strings.Contains(err.Error(), "accounts.yaml "+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestOnlyTheControllersLiveMacaroonsAreSent(t *testing.T) {
	t.Parallel()
	// Its base64 has padding, and characters in which the two alphabets differ.
	const macaroons = `[{"i":"???>>>"}]`
	cookie := func(name, domain string, year int, encoding *base64.Encoding) string {
		return fmt.Sprintf(`{"Name": %q, "Domain": %q, "Expires": "%d-01-01T00:00:00Z", "Value": %q}`, name, domain, year, encoding.EncodeToString([]byte(macaroons)))
	}
	jar := "[" + strings.Join([]string{
		cookie("macaroon-a", "lab.example", 2031, base64.StdEncoding),
		cookie("macaroon-b", "lab.example", 2031, base64.RawURLEncoding),
		cookie("macaroon-expired", "lab.example", 2029, base64.StdEncoding),
		cookie("macaroon-of-another", "id.example", 2031, base64.StdEncoding),
		cookie("session", "lab.example", 2031, base64.StdEncoding),
	}, ",") + "]"
	got, providers, err := mustOpenWith(t, "cookies/lab.json", jar).Cookies("lab", time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	if err != nil || len(got) != 2 || string(got[0]) != macaroons || string(got[1]) != macaroons {
		t.Fatalf("got %s, %v", got, err)
	}
	if sent := providers.Cookies(&url.URL{Scheme: "https", Host: "id.example"}); len(sent) != 1 || sent[0].Name != "macaroon-of-another" {
		t.Errorf("an identity provider would get %v", sent)
	}
}

func TestEmptyJarIsNoLoginAndADamagedOneIsNamed(t *testing.T) {
	t.Parallel()
	for jar, damaged := range map[string]bool{
		"": false, "null": false, "[]": false,
		`[{"Name": "hunter2`: true, `[{"Name": "macaroon-a", "Domain": "1111", "Value": "hunter2"}]`: true,
	} {
		got, _, err := mustOpenWith(t, "cookies/prod.json", jar).Cookies("prod", time.Now())
		if got != nil || (err != nil) != damaged || (damaged && (!strings.Contains(err.Error(), "prod.json is damaged") || strings.Contains(err.Error(), "hunter2"))) {
			t.Errorf("%q gave %s, %v", jar, got, err)
		}
	}
}

func TestStoresThatJujuWroteAreRead(t *testing.T) {
	t.Parallel()
	kubernetes, kubernetesErr := Open(bundletest.CorpusPath(t, "captured/store/kubernetes"))
	openstack, openstackErr := Open(bundletest.CorpusPath(t, "captured/store/openstack"))
	jar, jarErr := readJar(bundletest.CorpusPath(t, "captured/store/cookies.json"))
	if err := errors.Join(kubernetesErr, openstackErr, jarErr); err != nil {
		t.Fatal(err)
	}
	if c, _ := kubernetes.Controller("uk8s"); c.Proxy == nil || len(c.Endpoints) != 1 || len(c.DNSCache["localhost"]) != 2 {
		t.Errorf("got %+v", c)
	}
	uk8s, _ := kubernetes.Controller("uk8s")
	const proxy = "&{kubernetes-port-forward {https://10.0.0.1:16443 CERTIFICATE TOKEN controller-uk8s controller-service 17070}}"
	if got := fmt.Sprint(uk8s.Proxy); got != proxy {
		t.Errorf("got %s", got)
	}
	if name, _ := kubernetes.FindController("", []string{"192.0.2.42:17070", "localhost:1234"}); name != "uk8s" {
		t.Errorf("by its address, it found %q", name)
	}
	if name, found := kubernetes.FindController("", []string{"192.0.2.42:17070"}); found {
		t.Errorf("by another's address, it found %q", name)
	}
	providers, _ := cookiejar.New(nil)
	for _, c := range jar {
		c.addTo(providers)
	}
	// Of the cookies under foo.com, only those that are not for x.foo.com alone go to another host.
	if got := fmt.Sprint(providers.Cookies(&url.URL{Scheme: "https", Host: "y.foo.com"})); got != "[foo1=foo1-value foo3=foo3-value]" {
		t.Errorf("y.foo.com would get %s", got)
	}
	if account, _ := openstack.Account("test-controller"); account != (Account{User: "admin", Password: "dummy"}) {
		t.Errorf("got %+v", account)
	}
	if len(jar) != 7 || jar[0].Domain != "bar.com" || jar[0].Value != "bar-value" || jar[0].Expires.Year() != 2345 {
		t.Errorf("got %+v", jar)
	}
}

func TestStoreIsWhereJujuKeepsIt(t *testing.T) {
	want := map[string]string{"HOME": "/x/.local/share/juju", "SNAP_REAL_HOME": "/x/.local/share/juju", "XDG_DATA_HOME": "/x/juju", "JUJU_DATA": "/x"}
	// Each of these outranks those before it.
	order := []string{"HOME", "SNAP_REAL_HOME", "XDG_DATA_HOME", "JUJU_DATA"}
	for _, name := range order {
		t.Setenv(name, "")
	}
	for _, name := range order {
		t.Setenv(name, "/x")
		if got := Dir(); got != want[name] {
			t.Errorf("with %s, got %s", name, got)
		}
		t.Setenv(name, "/outranked")
	}
}
