package schema_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
)

func load(t *testing.T) *schema.Schema {
	t.Helper()
	s, err := schema.FromEnvironment("3.6")
	if err != nil {
		t.Fatal(err)
	}
	if s == nil {
		t.Skipf("%s is not set", schema.Variable)
	}
	return s
}

func onModel(facade string, version int, method string) schema.Call {
	return schema.Call{Facade: facade, Version: version, Method: method, OnModel: true}
}

// expect checks that err holds want, or that it is nil if want is empty.
func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestRecordedReplies(t *testing.T) {
	s, corpus := load(t), os.Getenv("BUNDLER_CORPUS")
	if corpus == "" {
		t.Skip("BUNDLER_CORPUS is not set")
	}
	for name, call := range map[string]schema.Call{
		"fullstatus-3.6.0-subordinate.json": onModel("Client", 8, "FullStatus"),
		"charminfo-postgresql-k8s-20.json":  onModel("Charms", 7, "CharmInfo"),
		"action-results-2021.json":          onModel("Action", 7, "Actions"),
		"action-specs-2021.json":            onModel("Action", 7, "ApplicationsCharmsActions"),
	} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(corpus, "captured", "rpc", name))
			if err != nil {
				t.Fatal(err)
			}
			// A recording without an envelope is the response itself.
			recording := struct{ Response json.RawMessage }{Response: bytes.Clone(data)}
			if err := json.Unmarshal(data, &recording); err != nil {
				t.Fatal(err)
			}
			expect(t, s.CheckReply(call, recording.Response), "")
		})
	}
}

func TestRequests(t *testing.T) {
	s := load(t)
	get := onModel("Annotations", 2, "Get")
	constrain := onModel("ModelConfig", 3, "SetModelConstraints")
	deploy := func(devices string) string {
		return `{"applications":[{"application":"a","charm-url":"ch:a","channel":"","num-units":1,"config-yaml":"",
			"constraints":{},"Force":false,"devices":` + devices + `}]}`
	}
	for _, test := range []struct {
		name         string
		call         schema.Call
		params, want string
	}{
		{"valid", get, `{"entities":[{"tag":"machine-0"}]}`, ""},
		{"null for a list", get, `{"entities":null}`, ""},
		{"null for a string", get, `{"entities":[{"tag":null}]}`, "got null, want string"},
		{"misspelt field", get, `{"entities":[{"tga":"machine-0"}]}`, `Annotations(2).Get request: "entities": item 0: "tga": unknown field`},
		{"wrong case", get, `{"Entities":[]}`, `wrong case, want "entities"`},
		{"missing field", get, `{"entities":[{}]}`, `"tag": required field is missing`},
		{"wrong version", onModel("Annotations", 1, "Get"), `{"entities":[]}`, "version is 2"},
		{"unknown facade", onModel("Notes", 2, "Get"), `{}`, "no such facade"},
		{"unknown method", onModel("Annotations", 2, "get"), `{}`, "no such method"},
		{"model facade on the controller", schema.Call{Facade: "Annotations", Version: 2, Method: "Get"}, `{"entities":[]}`, "controller connection"},
		{"controller facade on a model", onModel("ModelManager", 10, "ListModels"), `{"tag":""}`, "model connection"},
		{"no params", onModel("Pinger", 1, "Ping"), `{}`, ""},
		{"params where none are taken", onModel("Pinger", 1, "Ping"), `{"a":1}`, "unknown field"},
		{"widest integer", constrain, `{"application":"","constraints":{"mem":18446744073709551615}}`, ""},
		{"fraction", constrain, `{"application":"","constraints":{"mem":1.5}}`, "got number, want integer"},
		{"null for an optional field", constrain, `{"application":"","constraints":{"tags":null}}`, "got null, want array"},
		{"any value", onModel("ModelConfig", 3, "ModelSet"), `{"config":{"a":1,"b":null,"c":[true]}}`, ""},
		{"macaroon", onModel("Admin", 3, "Login"), `{"auth-tag":"","credentials":"","nonce":"","user-data":"","macaroons":[[{"i":"x"}]]}`, ""},
		{"device", onModel("Application", 22, "Deploy"), deploy(`{"g":{"Type":"gpu","Count":1,"Attributes":null}}`), ""},
		{"storage for a device", onModel("Application", 22, "Deploy"), deploy(`{"g":{"Pool":"","Size":0,"Count":1}}`), `"Pool": unknown field`},
	} {
		t.Run(test.name, func(t *testing.T) { expect(t, s.CheckRequest(test.call, []byte(test.params)), test.want) })
	}
}

func TestReplies(t *testing.T) {
	s := load(t)
	login := onModel("Admin", 3, "Login")
	addUser := schema.Call{Facade: "UserManager", Version: 3, Method: "AddUser"}
	charmInfo := onModel("Charms", 7, "CharmInfo")
	assuming := func(expr string) string {
		return `{"revision":1,"url":"","config":null,"meta":{"name":"a","summary":"","description":"","subordinate":false,"assumes-expr":` + expr + `}}`
	}
	for _, test := range []struct {
		name           string
		call           schema.Call
		response, want string
	}{
		{"embedded struct, flat", login, `{"servers":[[{"value":"a","type":"","scope":"","port":1}]]}`, ""},
		{"embedded struct, nested", login, `{"servers":[[{"Address":{},"value":"a","type":"","scope":"","port":1}]]}`, `"Address": unknown field`},
		{"field named as its type", onModel("Application", 22, "GetApplicationStorage"), `{"results":[{"storage-constraints":null,"Error":null}]}`, ""},
		{"bytes", addUser, `{"results":[{"secret-key":"AQI="}]}`, ""},
		{"bytes without padding", addUser, `{"results":[{"secret-key":"AQI"}]}`, "base64"},
		{"bytes as a list", addUser, `{"results":[{"secret-key":[1,2]}]}`, "want string"},
		{"assumes", charmInfo, assuming(`["juju >= 3",{"any-of":["k8s-api"]}]`), ""},
		{"assumes as described", charmInfo, assuming(`{"Expression":{}}`), "want array"},
		{"delta", onModel("AllWatcher", 3, "Next"), `{"deltas":[["unit","change",{}]]}`, ""},
		{"delta as described", onModel("AllWatcher", 3, "Next"), `{"deltas":[{"removed":false,"entity":{}}]}`, "want array"},
		{"bad time", login, `{"user-info":{"last-connection":"today"}}`, "parsing time"},
		{"version as described", schema.Call{Facade: "ModelManager", Version: 10, Method: "CreateModel"}, `{"agent-version":{}}`, "want string"},
	} {
		t.Run(test.name, func(t *testing.T) { expect(t, s.CheckReply(test.call, []byte(test.response)), test.want) })
	}
}

func TestEnvelope(t *testing.T) {
	s := load(t)
	expect(t, s.CheckEnvelope([]byte(`{"request-id":1,"type":"Pinger","version":1,"request":"Ping"}`)), "")
	expect(t, s.CheckEnvelope([]byte(`{"request-id":1,"Type":"Pinger","version":1,"request":"Ping"}`)), "wrong case")
}

func TestNamedFolderMustHoldTheSchema(t *testing.T) {
	t.Setenv(schema.Variable, t.TempDir())
	_, err := schema.FromEnvironment("3.6")
	expect(t, err, "juju-3.6.json")
}
