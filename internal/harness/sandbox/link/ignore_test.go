package link_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
)

// respond makes a call, and returns the response in its reply.
func (f *fixture) respond(call, params string) json.RawMessage {
	f.Helper()
	facade, method, _ := strings.Cut(call, ".")
	f.must(f.conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"request-id":1,"type":%q,"request":%q,"params":%s}`, facade, method, params)))
	var reply struct{ Response json.RawMessage }
	f.must(f.conn.ReadJSON(&reply))
	return reply.Response
}

func TestIgnoredWritesSucceed(t *testing.T) {
	checks, err := schema.FromEnvironment("3.6")
	f := newFixture(t)
	f.must(err)
	const two = `{"results":[{},{}]}`
	for _, test := range []struct {
		call         string
		version      int
		params, want string
	}{
		{"Annotations.Set", 2, `{"annotations":[{}]}`, `{"results":[]}`},
		{"Application.AddRelation", 22, `{"endpoints":["a:x","b"]}`, `"name":"x"`},
		{"Application.AddUnits", 22, `{"application":"a","num-units":2}`, `["a/9000","a/9001"]`},
		{"Application.Deploy", 22, `{"applications":[{},{}]}`, two},
		{"Application.DestroyUnit", 22, `{"units":[{}]}`, `[{"info":{}}]`},
		{"Application.Expose", 22, `{}`, `{}`},
		{"Application.ResolveUnitErrors", 22, `{"tags":{"entities":[{},{}]}}`, two},
		{"Application.ScaleApplications", 22, `{"applications":[{"scale":3}]}`, `"num-units":3`},
		{"Application.SetConfigs", 22, `{"Args":[{},{}]}`, two},
		{"Charms.AddCharm", 7, `{"charm-origin":{"source":"charm-hub","type":"charm","id":""}}`, `"source":"charm-hub"`},
		{
			"MachineManager.AddMachines", 10, `{"params":[{},{"container-type":"lxd","parent-id":"3"},{"placement":{"scope":"lxd"}}]}`,
			`[{"machine":"9002"},{"machine":"3/lxd/9003"},{"machine":"9004/lxd/9005"}]`,
		},
		{"MachineManager.DestroyMachineWithParams", 10, `{"machine-tags":["machine-0-lxd-1"]}`, `"machine-id":"0/lxd/1"`},
		{"Resources.AddPendingResources", 3, `{"resources":[{}]}`, `["00000000-0000-4000-8000-000000009006"]`},
		{"Secrets.CreateSecrets", 2, `{"args":[{}]}`, `"secret:c0000000000000090070"`},
		{"Secrets.GrantSecret", 2, `{"applications":["a","b"]}`, two},
		{"Storage.AddToUnit", 7, `{"storages":[{"name":"data"}]}`, `["storage-data-9008"]`},
		{"Action.EnqueueOperation", 7, `{"actions":[{"receiver":"a/leader","name":"x"}]}`, `"receiver":"unit-a-0","tag":"action-9010"`},
		{"Action.Cancel", 7, `{"entities":[{"tag":"action-2"}]}`, `"status":"cancelled"`},
		{"Secrets.RevokeSecret", 2, `{"applications":["a","b"]}`, two},
	} {
		f.link.Ignore(f.trigger(test.call), 1)
		got := f.respond(test.call, test.params)
		if !strings.Contains(string(got), test.want) {
			t.Errorf("%s: want %s in %s", test.call, test.want, got)
		}
		facade, method, _ := strings.Cut(test.call, ".")
		f.must(checks.CheckReply(schema.Call{Facade: facade, Version: test.version, Method: method, OnModel: true}, got))
	}
	if n := f.handled.Load(); n != 0 {
		t.Errorf("the server saw %d calls", n)
	}
}

func TestIgnoreLetsReadsPass(t *testing.T) {
	f := newFixture(t)
	f.link.Ignore(f.trigger("1"), 2)
	for _, call := range []string{"Client.FullStatus", "Application.Expose", "Application.Expose"} {
		f.call(call)
	}
	if n := f.handled.Load(); n != 2 {
		t.Errorf("the server saw %d calls, want the read and the second write", n)
	}
}

func TestOnlyWritesAreNamedToBeIgnored(t *testing.T) {
	for text, want := range map[string]bool{"3": true, "Application.Deploy:2": true, "HTTP.PUT": true, "HTTP.GET": false, "Client.FullStatus": false} {
		if _, err := link.ParseWriteTrigger(text); (err == nil) != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestPad(t *testing.T) {
	const size = 1 << 20
	f := newFixture(t)
	f.link.Pad(f.trigger("A.Read"), size)
	f.send(1, "A.Read")
	_, data, err := f.conn.ReadMessage()
	f.must(err)
	var reply message
	f.must(json.Unmarshal(data, &reply))
	if len(data) != size || len(reply.Response.Facades) != 1 {
		t.Errorf("got %d bytes that hold %+v", len(data), reply)
	}
}

func TestPadIsStreamed(t *testing.T) {
	f := newFixture(t)
	f.link.Pad(f.trigger("A.Read"), 1<<50)
	f.send(1, "A.Read")
	_, reply, err := f.conn.NextReader()
	f.must(err)
	_, err = io.CopyN(io.Discard, reply, 1<<20)
	f.must(err)
	f.must(f.conn.Close())
}
