package jaas

import (
	"encoding/json"
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A pendingLogin is one that the controller has yet to answer.
type pendingLogin struct {
	id    uint64
	proof proof
}

// beginLogin turns a proven login into a Login with a token. Read in JIMM's source.
func (c *conn) beginLogin(id uint64, p proof) {
	if p.err != nil {
		c.front.record(p, false)
		c.client.refuse(id, p.err)
		return
	}
	c.pending.Store(&pendingLogin{id, p})
	c.controller.send(message{ID: id, Facade: "Admin", Version: 3, Method: "Login", Params: encode(object{
		"auth-tag": value.UserKind.Tag(p.account.Name), "token": p.account.Token,
		"credentials": "", "nonce": "", "user-data": "", "macaroons": nil,
	})})
}

// finishLogin hangs up if the model is unknown, or too new for the client. JIMM
// does both at the first request, whatever that is. Read in JIMM's source.
func (c *conn) finishLogin(p proof, reply message) {
	if reply.Error != "" && reply.ErrorCode != string(state.ModelNotFound) {
		c.front.record(p, false)
		c.client.forward(reply)
		return
	}
	result, err := c.admit(reply)
	c.front.record(p, err == nil)
	if err != nil {
		c.client.refuse(reply.ID, err)
		c.client.close()
		return
	}
	delete(result, "servers")
	if c.onModel {
		c.idle.Reset(c.front.config.Idle)
	} else {
		result["controller-tag"], result["facades"] = value.ControllerKind.Tag(c.front.uuid), facadesBefore(*c.served.Load())
	}
	c.client.answer(reply.ID, result)
}

// admit opens the connection to other calls, and returns the controller's result.
func (c *conn) admit(reply message) (result object, err error) {
	if reply.Error != "" {
		return nil, apiserver.Errorf(notFound, "model not found")
	}
	var login struct {
		Version string   `json:"server-version"`
		Facades []facade `json:"facades"`
	}
	if err := errors.Join(json.Unmarshal(reply.Response, &login), json.Unmarshal(reply.Response, &result)); err != nil {
		return nil, err
	}
	if c.onModel {
		if err := checkVersions(c.clientVersion, login.Version); err != nil {
			return nil, err
		}
	}
	c.served.Store(&login.Facades)
	return result, nil
}

// checkVersions takes a client whose version it cannot read as 3.6, and refuses a
// controller whose version it cannot read. Read in JIMM's pull request; the
// message is assumed.
func checkVersions(clientVersion, serverVersion string) error {
	client, err := value.ParseVersion(clientVersion)
	if err != nil {
		client = value.Version{Major: 3, Minor: 6}
	}
	if server, err := value.ParseVersion(serverVersion); err != nil || server.Major > client.Major {
		return apiserver.Errorf(notSupported, "the model runs Juju %s, which a Juju %d client cannot use", serverVersion, client.Major)
	}
	return nil
}
