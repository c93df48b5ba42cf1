package jaas

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// adminParams holds the params of every method of Admin.
type adminParams struct {
	SessionToken string `json:"session-token"`
	ClientID     string `json:"client-id"`
	ClientSecret string `json:"client-secret"`

	AuthTag     string `json:"auth-tag"`
	Credentials string `json:"credentials"`
	CLIArgs     string `json:"cli-args"`
}

// admin heeds the facade's version only on the controller's connection. Read in
// JIMM's source.
func (c *conn) admin(ctx context.Context, call message) {
	var params adminParams
	switch err := call.decodeParams(&params); {
	case err != nil:
		c.client.refuse(call.ID, err)
	case call.Method == "Login":
		c.client.refuse(call.ID, c.refuseLogin(params))
	case call.Version != 4 && !c.onModel:
		c.client.refuse(call.ID, unknownCall(call))
	case call.Method == "LoginWithSessionToken":
		c.beginLogin(call.ID, c.front.checkSessionToken(params.SessionToken))
	case call.Method == "LoginWithClientCredentials":
		c.beginLogin(call.ID, c.front.checkClientCredentials(params.ClientID, params.ClientSecret))
	case call.Method == "LoginDevice":
		c.loginDevice(call.ID)
	case call.Method == "GetDeviceSessionToken":
		c.getDeviceSessionToken(ctx, call.ID)
	default:
		c.client.refuse(call.ID, unknownCall(call))
	}
}

// refuseLogin gives no code on a model's connection if the tag is empty, as an
// external user's is. Read in JIMM's source.
func (c *conn) refuseLogin(params adminParams) error {
	attempt := audit.Attempt{Kind: audit.Macaroon, User: c.front.config.Person.Name, CLIArgs: &params.CLIArgs}
	if params.Credentials != "" {
		attempt.Kind = audit.Password
	}
	c.front.config.Log.Record(attempt)
	if _, _, err := value.ParseTag(params.AuthTag); err != nil && c.onModel {
		return fmt.Errorf("invalid user tag: %w", err)
	}
	return apiserver.Errorf(notSupported, "JIMM does not support login from old clients")
}

func (c *conn) loginDevice(id uint64) {
	c.device = c.front.config.Provider.NewVisit(c.front.config.Person.Name)
	c.client.answer(id, object{"verification-uri": c.device.URL, "user-code": rand.Text()[:8]})
}

// getDeviceSessionToken answers once the person has visited. It needs LoginDevice
// on the same connection, and codes a refusal only on the controller's. Read in
// JIMM's source; the messages are assumed.
func (c *conn) getDeviceSessionToken(ctx context.Context, id uint64) {
	visit, p := c.device, proof{kind: audit.Device, account: c.front.config.Person}
	if visit == nil {
		c.front.record(p, false)
		c.client.refuse(id, errors.New("no device login has begun on this connection"))
		return
	}
	go func() {
		_, err := c.front.config.Provider.Await(ctx, visit)
		c.front.record(p, err == nil)
		switch {
		case err == nil:
			c.client.answer(id, object{"session-token": c.front.NewSessionToken()})
		case c.onModel:
			c.client.refuse(id, fmt.Errorf("device access token call failed: %w", err))
		default:
			c.client.refuse(id, apiserver.Errorf(unauthorized, "device access token call failed: %v", err))
		}
	}()
}
