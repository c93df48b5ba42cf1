package link_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

const addUnits = "Application.AddUnits"

type addUnitsMessage struct {
	ID       int             `json:"request-id"`
	Facade   string          `json:"type,omitempty"`
	Method   string          `json:"request,omitempty"`
	Params   *addUnitsArgs   `json:"params,omitempty"`
	Error    string          `json:"error,omitempty"`
	Response *addUnitsResult `json:"response,omitempty"`
}

type addUnitsArgs struct {
	ApplicationName string      `json:"application"`
	NumUnits        int         `json:"num-units"`
	Placement       []placement `json:"placement"`
}

type placement struct {
	Directive string `json:"directive"`
}

type addUnitsResult struct {
	Units []string `json:"units"`
}

// unitServer adds units as Juju does, and fails a call at machine "bad".
type unitServer struct {
	mu sync.Mutex
	// placed holds each unit's machine, or "any".
	placed []string
}

func (s *unitServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	for err == nil {
		var request addUnitsMessage
		if err = conn.ReadJSON(&request); err == nil {
			err = conn.WriteJSON(s.add(request))
		}
	}
}

func (s *unitServer) add(request addUnitsMessage) addUnitsMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	var added addUnitsResult
	for i := range request.Params.NumUnits {
		machine := "any"
		if i < len(request.Params.Placement) {
			machine = request.Params.Placement[i].Directive
		}
		if machine == "bad" {
			return addUnitsMessage{ID: request.ID, Error: "no such machine"}
		}
		added.Units = append(added.Units, fmt.Sprintf("%s/%d", request.Params.ApplicationName, len(s.placed)))
		s.placed = append(s.placed, machine)
	}
	return addUnitsMessage{ID: request.ID, Response: &added}
}

func (s *unitServer) want(t *testing.T, machines ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.placed, machines) {
		t.Errorf("the server has units on %q, want %q", s.placed, machines)
	}
}

func newUnitFixture(t *testing.T) (*fixture, *unitServer) {
	f, server := &fixture{T: t}, &unitServer{}
	f.connect(server)
	return f, server
}

func (f *fixture) sendUnits(count int, machines ...string) {
	f.Helper()
	args := addUnitsArgs{ApplicationName: "a", NumUnits: count}
	for _, machine := range machines {
		args.Placement = append(args.Placement, placement{Directive: machine})
	}
	f.must(f.conn.WriteJSON(addUnitsMessage{ID: 7, Facade: "Application", Method: "AddUnits", Params: &args}))
}

func TestSlowCallIsAnsweredAsOne(t *testing.T) {
	const itemTime = 30 * time.Millisecond
	f, server := newUnitFixture(t)
	f.link.SetItemTime(itemTime)
	start := time.Now()
	f.sendUnits(3, "4", "9")
	var reply addUnitsMessage
	f.must(f.conn.ReadJSON(&reply))
	if took := time.Since(start); took < 3*itemTime {
		t.Errorf("three units took only %v", took)
	}
	if reply.ID != 7 || reply.Response == nil || !slices.Equal(reply.Response.Units, []string{"a/0", "a/1", "a/2"}) {
		text, _ := json.Marshal(reply)
		t.Errorf("got reply %s", text)
	}
	server.want(t, "4", "9", "any")
	if calls := f.link.Record(false).Calls; len(calls) != 1 {
		t.Errorf("recorded %v, want one call", calls)
	}
}

func TestSlowCallStopsAtAnError(t *testing.T) {
	f, server := newUnitFixture(t)
	f.link.SetItemTime(time.Millisecond)
	f.sendUnits(3, "0", "bad", "2")
	if reply := f.receive(); reply.Error != "no such machine" {
		t.Errorf("got error %q", reply.Error)
	}
	server.want(t, "0")
}

func TestStalledCallGoesOnWithoutItsClient(t *testing.T) {
	f, server := newUnitFixture(t)
	f.link.Stall(f.trigger(addUnits))
	f.sendUnits(4, "0", "1", "2", "3")
	f.must(f.link.Await(t.Context()))
	f.must(f.conn.Close())
	server.want(t, "0", "1")
	f.link.Release()
	f.must(f.link.Drain(t.Context()))
	server.want(t, "0", "1", "2", "3")
}

func TestCutCallGoesOnWithoutItsClient(t *testing.T) {
	f, server := newUnitFixture(t)
	f.link.SetItemTime(20 * time.Millisecond)
	f.link.Cut(f.trigger(addUnits))
	f.sendUnits(4)
	if _, reply, err := f.conn.ReadMessage(); err == nil {
		t.Errorf("got reply %q", reply)
	}
	f.must(f.link.Drain(t.Context()))
	server.want(t, "any", "any", "any", "any")
}

func TestCallWithNoItemsStallsBeforeItTakesEffect(t *testing.T) {
	f := newFixture(t)
	f.link.Stall(f.trigger("A.Write"))
	f.send(1, "A.Write")
	f.must(f.link.Await(t.Context()))
	before := f.handled.Load()
	f.link.Release()
	if reply := f.receive(); before != 0 || reply.ID != 1 || f.handled.Load() != 1 {
		t.Errorf("the server handled %d calls before the release and %d after", before, f.handled.Load())
	}
}
