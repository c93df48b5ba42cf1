package link

import (
	"encoding/json"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
)

func (l *Link) editReply(call Call, message []byte) ([]byte, error) {
	message = l.addConstraints(call, message)
	switch call {
	case "Admin.Login", "Admin.LoginWithClientCredentials", "Admin.LoginWithSessionToken":
		return edit(message, "response", l.editLogin)
	case "Client.FullStatus":
		if l.takeStatusRace() {
			return edit(message, "response", loseStatusRace)
		}
	}
	return message, nil
}

// RaceStatus makes the next n statuses lose a race with a new unit of each application.
// On a slow controller most do, for as long as units are being added.
func (l *Link) RaceStatus(n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.statusRaces = n
}

func (l *Link) takeStatusRace() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.statusRaces == 0 {
		return false
	}
	l.statusRaces--
	return true
}

// loseStatusRace gives the error that Juju does for a unit which appeared after it
// had read the statuses, and before it read the units.
func loseStatusRace(status object) error {
	var applications map[string]object
	if err := json.Unmarshal(status["applications"], &applications); err != nil {
		return fmt.Errorf("cannot decode applications: %w", err)
	}
	for _, app := range applications {
		app["err"] = encode(apiserver.Error{Message: "workload not found", Code: "not found"})
	}
	status["applications"] = encode(applications)
	return nil
}

type hostPort struct {
	Value string `json:"value"`
	Type  string `json:"type"`
	Scope string `json:"scope"`
	Port  int    `json:"port"`
}

type facadeVersions struct {
	Name     string `json:"name"`
	Versions []int  `json:"versions"`
}

// editLogin hides the server's own address, which clients would otherwise
// store and dial next time.
func (l *Link) editLogin(result object) error {
	if result["facades"] == nil {
		return nil // The login is not complete.
	}
	var facades []facadeVersions
	if err := json.Unmarshal(result["facades"], &facades); err != nil {
		return fmt.Errorf("cannot decode facades: %w", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, facade := range facades {
		if version, ok := l.facades[facade.Name]; ok {
			facades[i].Versions = []int{version}
		}
	}
	result["facades"] = encode(facades)
	result["servers"] = encode([][]hostPort{{{Value: l.Addr().IP.String(), Type: "ipv4", Scope: "public", Port: l.Addr().Port}}})
	if l.version != "" {
		result["server-version"] = encode(l.version)
	}
	return nil
}

// askToDrop adds to a request that the server is to overlook a field of its params.
func askToDrop(request []byte, field string) []byte {
	var envelope object
	_ = json.Unmarshal(request, &envelope) // The relay has decoded it once already.
	envelope[apiserver.DropKey] = encode(field)
	return encode(envelope)
}

// garbled turns each text in a response's fields into a number, and all else into
// text. A reply with no response, such as a refusal, stays as it is.
func garbled(reply []byte) []byte {
	edited, err := edit(reply, "response", func(response object) error {
		for name, value := range response {
			response[name] = encode("garbled")
			if value[0] == '"' {
				response[name] = encode(0)
			}
		}
		return nil
	})
	if err != nil {
		return reply
	}
	return edited
}

// object is a JSON object whose other fields must pass through unchanged.
type object = map[string]json.RawMessage

// edit applies change to the object in one field of a message.
func edit(message []byte, field string, change func(object) error) ([]byte, error) {
	var outer, inner object
	if err := json.Unmarshal(message, &outer); err != nil {
		return nil, fmt.Errorf("cannot decode message: %w", err)
	}
	if err := json.Unmarshal(outer[field], &inner); err != nil {
		return nil, fmt.Errorf("cannot decode %s: %w", field, err)
	}
	if err := change(inner); err != nil {
		return nil, err
	}
	outer[field] = encode(inner)
	return encode(outer), nil
}

// encode is for values that cannot fail: plain data, and what was decoded from JSON.
func encode(v any) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}
