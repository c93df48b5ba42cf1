package jujucli

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"gopkg.in/macaroon.v2"
)

const dialTimeout = 30 * time.Second

// leastVersions holds, for a facade, the first version that has the stand-in's calls.
// User secrets came with Juju 3.3.
var leastVersions = map[string]int{"Secrets": 2}

// A connection makes one call at a time on a model or a controller. It dials and
// logs in at its first call.
type connection struct {
	url   url.URL
	tls   *tls.Config
	login loginRequest

	socket *websocket.Conn
	lastID uint64
	// versions holds the newest version of each facade that the controller offers.
	versions map[string]int
}

type loginRequest struct {
	AuthTag       string           `json:"auth-tag"`
	Credentials   string           `json:"credentials"`
	Macaroons     []macaroon.Slice `json:"macaroons"`
	Nonce         string           `json:"nonce"`
	UserData      string           `json:"user-data"`
	ClientVersion string           `json:"client-version"`
}

type request struct {
	ID      uint64 `json:"request-id"`
	Facade  string `json:"type"`
	Version int    `json:"version"`
	Method  string `json:"request"`
	Params  any    `json:"params,omitempty"`
}

func (c *connection) open() error {
	dialer := websocket.Dialer{TLSClientConfig: c.tls, HandshakeTimeout: dialTimeout}
	socket, response, err := dialer.Dial(c.url.String(), nil)
	if err != nil {
		return fmt.Errorf("cannot connect to the controller: %w", err)
	}
	defer response.Body.Close()
	c.socket, c.versions = socket, map[string]int{"Admin": 3}

	var result struct {
		Facades []struct {
			Name     string `json:"name"`
			Versions []int  `json:"versions"`
		} `json:"facades"`
	}
	if err := c.call("Admin.Login", c.login, &result); err != nil {
		return fmt.Errorf("cannot log in: %w", err)
	}
	// A demand for a new macaroon comes with no error, and with no facades.
	if len(result.Facades) == 0 {
		return errors.New("cannot log in: the store has no password and no valid macaroon")
	}
	for _, facade := range result.Facades {
		c.versions[facade.Name] = slices.Max(append(facade.Versions, 0))
	}
	return nil
}

func (c *connection) close() {
	if c.socket != nil {
		c.socket.Close()
	}
}

// call calls Facade.Method, and decodes the response into result unless that is
// nil. It returns the error of the envelope, or the one at the top of the response.
func (c *connection) call(name string, params, result any) error {
	if c.socket == nil {
		if err := c.open(); err != nil {
			return err
		}
	}
	facade, method, _ := strings.Cut(name, ".")
	version, ok := c.versions[facade]
	if !ok {
		return fmt.Errorf("cannot call %s: the controller does not offer that facade here", name)
	}
	if version < leastVersions[facade] {
		return fmt.Errorf("cannot call %s: the controller's Juju is too old, and has only version %d of that facade", name, version)
	}
	c.lastID++
	var reply struct {
		Error    string          `json:"error"`
		Code     string          `json:"error-code"`
		Response json.RawMessage `json:"response"`
	}
	err := c.socket.WriteJSON(request{c.lastID, facade, version, method, params})
	if err == nil {
		err = c.socket.ReadJSON(&reply)
	}
	if err != nil {
		return fmt.Errorf("cannot call %s: connection is shut down: %w", name, err)
	}
	if reply.Code != "" {
		return fmt.Errorf("%s (%s)", reply.Error, reply.Code)
	}
	if reply.Error != "" {
		return errors.New(reply.Error)
	}
	return decodeResult(reply.Response, result)
}

// callBulk makes a call that answers with a list of results, and returns the errors
// of them all. It decodes the first into result, unless that is nil.
func (c *connection) callBulk(name string, params, result any) error {
	// This also reads the "Results" of ResolveCharms.
	var response struct {
		Results []json.RawMessage `json:"results"`
	}
	if err := c.call(name, params, &response); err != nil {
		return err
	}
	if len(response.Results) == 0 {
		return fmt.Errorf("cannot call %s: the reply has no results", name)
	}
	errs := []error{decodeResult(response.Results[0], result)}
	for _, other := range response.Results[1:] {
		errs = append(errs, decodeResult(other, nil))
	}
	return errors.Join(errs...)
}

// An apiError is an error inside a response.
type apiError struct {
	Message string `json:"message"`
}

func (e *apiError) Error() string { return e.Message }

func decodeResult(data json.RawMessage, result any) error {
	if len(data) == 0 {
		return nil
	}
	var failure struct {
		Error *apiError `json:"error"`
	}
	if err := json.Unmarshal(data, &failure); err != nil {
		return err
	}
	if failure.Error != nil {
		return failure.Error
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(data, result)
}

// listOf makes the parameters of a bulk call: an object that holds one list.
func listOf[T any](field string, items ...T) map[string][]T {
	return map[string][]T{field: items}
}

type entity struct {
	Tag string `json:"tag"`
}

func entities(tag string) any { return listOf("entities", entity{tag}) }

type stringResult struct {
	Result string `json:"result"`
}
