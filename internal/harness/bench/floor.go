package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// handshakes counts the round trips before a login: of TCP, TLS and the websocket.
const handshakes = 3

// chainsBeforeChanges lists calls that each need the reply to the one before. All
// come before any change, since every check must pass first.
var chainsBeforeChanges = [][]string{
	// The machines decide which build of a charm is needed. The controller tells what
	// a charm declares only once it has been added.
	{"Admin.Login", "Client.FullStatus", "Charms.ResolveCharms", "Charms.AddCharm", "Charms.CharmInfo"},
	// Status names the charms that the model has already.
	{"Admin.Login", "Client.FullStatus", "Charms.CharmInfo"},
}

// floor returns the length of the longest chain of calls that depend on each other, in a
// deploy that made some calls and printed some JSON events. It leaves out what is Bundler's
// own choice: the lease, the record, reading changes back, and keeping apart the writes
// that conflict.
func floor(calls []string, events []byte) (int, error) {
	isMissing := func(call string) bool { return !slices.Contains(calls, call) }
	reads := 0
	for _, chain := range chainsBeforeChanges {
		if !slices.ContainsFunc(chain, isMissing) {
			reads = max(reads, len(chain))
		}
	}
	changes, err := longestChainOfChanges(events)
	return handshakes + reads + changes, err
}

// longestChainOfChanges reads the first plan among the events. A change comes after those that it needs.
func longestChainOfChanges(events []byte) (int, error) {
	for line := range bytes.Lines(events) {
		var event struct {
			Event string
			// Only a plan has a list of changes.
			Changes json.RawMessage
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return 0, err
		}
		if event.Event != "plan" {
			continue
		}
		var changes []struct {
			ID          int
			After       []int
			Bookkeeping bool
			Kind        string
			Places      []struct {
				Container string `json:"new-container"`
			}
		}
		if err := json.Unmarshal(event.Changes, &changes); err != nil {
			return 0, err
		}
		longest, endingAt := 0, map[int]int{}
		for _, c := range changes {
			for _, id := range c.After {
				endingAt[c.ID] = max(endingAt[c.ID], endingAt[id])
			}
			// Juju can make a container in the call that adds its unit.
			makesContainers := c.Kind == "add-machines" && c.Places[0].Container != ""
			if !c.Bookkeeping && !makesContainers {
				endingAt[c.ID]++
			}
			longest = max(longest, endingAt[c.ID])
		}
		return longest, nil
	}
	return 0, errors.New("the deploy printed no plan")
}
