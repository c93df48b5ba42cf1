package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFilesAreAsJujuWritesThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	must(t, store.Write(store.Contents{
		Dir: dir,
		Login: &store.Login{
			Controller: store.Controller{UUID: "c", APIEndpoints: []string{"127.0.0.1:1"}, CACert: "PEM", Cloud: "metal"},
			Account:    store.Account{User: "admin", Password: "secret"},
		},
		Models:       map[string]store.Model{"admin/a": {UUID: "u", Type: "iaas"}},
		CurrentModel: "admin/a",
	}))
	must(t, store.Write(store.Contents{Dir: dir, Models: map[string]store.Model{"admin/b": {UUID: "v", Type: "caas"}}}))
	for name, want := range map[string]string{
		"controllers.yaml": `controllers:
  sandbox:
    uuid: c
    api-endpoints: ['127.0.0.1:1']
    ca-cert: PEM
    cloud: metal
current-controller: sandbox
`,
		"accounts.yaml": `controllers:
  sandbox:
    user: admin
    password: secret
`,
		"models.yaml": `controllers:
  sandbox:
    models:
      admin/a:
        uuid: u
        type: iaas
      admin/b:
        uuid: v
        type: caas
    current-model: admin/a
`,
	} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s: got error %v and:\n%s", name, err, got)
		}
	}
}

func TestNewLoginReplacesTheOld(t *testing.T) {
	dir := t.TempDir()
	m, err := macaroon.New([]byte("key"), []byte("id"), "", macaroon.V2)
	must(t, err)
	must(t, store.Write(store.Contents{Dir: dir, Login: &store.Login{Macaroons: macaroon.Slice{m}}, CurrentModel: "admin/old"}))
	if logins, err := store.ReadMacaroons(dir, store.ControllerName); len(logins) != 1 || !logins[0][0].Equal(m) {
		t.Errorf("got logins %v and error %v", logins, err)
	}

	must(t, store.Write(store.Contents{Dir: dir, Login: &store.Login{Session: store.Session{ID: "2"}}}))
	if logins, err := store.ReadMacaroons(dir, store.ControllerName); len(logins) > 0 || err != nil {
		t.Errorf("got logins %v and error %v, want neither", logins, err)
	}
	if session, model, err := store.Read(dir); session.ID != "2" || model != "" {
		t.Errorf("got session %q, model %q and error %v", session.ID, model, err)
	}
}
