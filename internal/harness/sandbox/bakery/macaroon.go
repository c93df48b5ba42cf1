// Package bakery mints and verifies login macaroons, in the forms that
// macaroon-bakery gives them. Those forms were read in its source.
package bakery

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"gopkg.in/macaroon.v2"
)

// Version is a version of the bakery's protocol.
type Version int

// Latest is the first version that sends a caveat's payload beside the macaroon.
const Latest Version = 3

func (v Version) format() macaroon.Version {
	if v < 2 {
		return macaroon.V1
	}
	return macaroon.V2
}

// Macaroon is a macaroon on its way to a client.
type Macaroon struct {
	M       *macaroon.Macaroon
	version Version
	// payloads is keyed by caveat ID. Keys and values are in base64.
	payloads map[string]string
}

// MarshalJSON gives a client of an earlier version the bare macaroon.
func (m Macaroon) MarshalJSON() ([]byte, error) {
	if m.version < Latest {
		return json.Marshal(m.M)
	}
	return json.Marshal(struct {
		Macaroon  *macaroon.Macaroon `json:"m"`
		Version   Version            `json:"v"`
		Payloads  map[string]string  `json:"cdata,omitempty"`
		Namespace string             `json:"ns"`
	}{m.M, Latest, m.payloads, "std:"})
}

// A Caveat asks a third party to say who the user is.
type Caveat struct {
	// Payload is what the third party knows the caveat by. A real one is the key
	// and the condition, encrypted.
	Payload  string
	location string
	key      []byte
	version  Version
}

// NewCaveat returns a caveat for the third party at location.
func NewCaveat(location string, version Version) Caveat {
	return Caveat{Payload: rand.Text(), location: location, key: []byte(rand.Text()), version: version}
}

// id is the same for all caveats of the latest version, so a third party can do
// nothing without the payload.
func (c Caveat) id() []byte {
	if c.version < Latest {
		return []byte(c.Payload)
	}
	return []byte{byte(Latest), 0}
}

func (c Caveat) addTo(m *macaroon.Macaroon) (Macaroon, error) {
	if err := m.AddThirdPartyCaveat(c.key, c.id(), c.location); err != nil {
		return Macaroon{}, fmt.Errorf("cannot add caveat: %w", err)
	}
	encode := base64.RawURLEncoding.EncodeToString
	return Macaroon{M: m, version: c.version, payloads: map[string]string{encode(c.id()): encode([]byte(c.Payload))}}, nil
}

// Discharge returns an unbound discharge that declares user. It takes the ID on
// trust: with a wrong one, the discharge is of no use.
func (c Caveat) Discharge(id []byte, user string) (Macaroon, error) {
	m, err := mint(c.key, id, "", c.version, userCondition+user, expiryAfter(dischargeLifetime))
	return Macaroon{M: m, version: c.version}, err
}

const dischargeLifetime = 24 * time.Hour

func mint(key, id []byte, location string, version Version, conditions ...string) (*macaroon.Macaroon, error) {
	m, err := macaroon.New(key, id, location, version.format())
	if err != nil {
		return nil, fmt.Errorf("cannot mint macaroon: %w", err)
	}
	for _, condition := range conditions {
		if err := m.AddFirstPartyCaveat([]byte(condition)); err != nil {
			return nil, fmt.Errorf("cannot add caveat: %w", err)
		}
	}
	return m, nil
}
