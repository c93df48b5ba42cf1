// Package schema checks RPC traffic against the schemas that Juju generates from
// its Go types.
//
// Juju ignores a field that it does not know, and the case of one that it does.
// So a client and a sandbox that misspell the same field would agree with each
// other, and only this check would notice.
package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Variable names the environment variable that holds the schemas' folder.
const Variable = "BUNDLER_SCHEMAS"

// Schema describes one release's facades. It is safe for concurrent use. A nil
// Schema accepts everything.
type Schema struct {
	facades map[string]*facade
}

type facade struct {
	Name        string
	Version     int
	AvailableTo []string
	Schema      struct {
		Methods     map[string]*shape `json:"properties"`
		Definitions definitions       `json:"definitions"`
	}
}

// Call identifies a method, and the kind of connection that it was called on.
type Call struct {
	Facade  string
	Version int
	Method  string
	// OnModel is false for a connection to the controller.
	OnModel bool
}

func (c Call) String() string { return fmt.Sprintf("%s(%d).%s", c.Facade, c.Version, c.Method) }

// FromEnvironment loads the schema of a release, such as "3.6", from the folder that
// Variable names. It returns nil if that is not set, or if release is empty.
func FromEnvironment(release string) (*Schema, error) {
	dir := os.Getenv(Variable)
	if dir == "" || release == "" {
		return nil, nil
	}
	data, err := os.ReadFile(filepath.Join(dir, "juju-"+release+".json"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema that %s names: %w", Variable, err)
	}
	return Parse(data)
}

// Parse reads a schema file, and corrects it to match the wire.
func Parse(data []byte) (*Schema, error) {
	var facades []*facade
	if err := json.Unmarshal(data, &facades); err != nil {
		return nil, fmt.Errorf("cannot parse schema: %w", err)
	}
	s := &Schema{facades: map[string]*facade{"Subnets": subnets()}}
	for _, f := range facades {
		f.Schema.Definitions.correct()
		if f.AvailableTo == nil {
			f.AvailableTo = availableTo(f.Name)
		}
		s.facades[f.Name] = f
	}
	return s, nil
}

// CheckEnvelope checks the fields of a request that surround its params.
func (s *Schema) CheckEnvelope(message []byte) error {
	if s == nil {
		return nil
	}
	if err := definitions(nil).checkJSON(envelope, message); err != nil {
		return fmt.Errorf("request envelope: %w", err)
	}
	return nil
}

// CheckRequest checks that a call exists, and that its params fit it.
func (s *Schema) CheckRequest(call Call, params json.RawMessage) error {
	if err := s.check(call, "Params", params); err != nil {
		return fmt.Errorf("%s request: %w", call, err)
	}
	return nil
}

// CheckReply checks the response to a call that succeeded.
func (s *Schema) CheckReply(call Call, response json.RawMessage) error {
	if err := s.check(call, "Result", response); err != nil {
		return fmt.Errorf("%s reply: %w", call, err)
	}
	return nil
}

func (s *Schema) check(call Call, part string, data json.RawMessage) error {
	if s == nil {
		return nil
	}
	f, err := s.facadeOf(call)
	if err != nil {
		return err
	}
	method, ok := f.Schema.Methods[call.Method]
	if !ok {
		return errors.New("no such method")
	}
	return f.Schema.Definitions.checkJSON(cmp.Or(method.Properties[part], emptyStruct), data)
}

func (s *Schema) facadeOf(call Call) (*facade, error) {
	connection := "controller"
	if call.OnModel {
		connection = "model"
	}
	f, ok := s.facades[call.Facade]
	switch {
	case !ok:
		return nil, errors.New("no such facade")
	case f.Version != call.Version:
		return nil, fmt.Errorf("the facade's version is %d", f.Version)
	case !slices.Contains(f.AvailableTo, connection+"-user"):
		return nil, fmt.Errorf("the facade is not served on a %s connection", connection)
	}
	return f, nil
}
