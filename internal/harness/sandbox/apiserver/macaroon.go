package apiserver

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"gopkg.in/macaroon.v2"
)

// LoginLifetime is how long a login macaroon is good for.
const LoginLifetime = 24 * time.Hour

const (
	userCaveat   = "declared username "
	expiryCaveat = "time-before "
)

// Bakery mints and verifies the macaroons that stand in for passwords.
type Bakery struct{ rootKey []byte }

// NewBakery returns a bakery that accepts only its own macaroons.
func NewBakery() *Bakery { return &Bakery{rootKey: []byte(rand.Text())} }

// Mint returns what "juju login" leaves in the cookie jar: a macaroon, and the
// discharge that says the user gave their password.
func (b *Bakery) Mint(user string) (macaroon.Slice, error) {
	caveatKey := []byte(rand.Text())
	m, err := b.undischarged(user, "https://"+ServerName+"/auth", caveatKey)
	if err != nil {
		return nil, err
	}
	discharge, err := macaroon.New(caveatKey, loginCaveatID(user), "", macaroon.V2)
	if err != nil {
		return nil, fmt.Errorf("cannot mint discharge: %w", err)
	}
	discharge.Bind(m.Signature())
	return macaroon.Slice{m, discharge}, nil
}

// DischargeRequired returns the "bakery-discharge-required" of a login that had
// no valid macaroon. host is the controller's address. The sandbox discharges
// nothing there, so a client has to log in with the password instead.
func (b *Bakery) DischargeRequired(user, host string) (json.RawMessage, error) {
	m, err := b.undischarged(user, "https://"+host+"/auth", []byte(rand.Text()))
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Macaroon *macaroon.Macaroon `json:"m"`
		Version  int                `json:"v"`
	}{m, 3})
}

func (b *Bakery) undischarged(user, location string, caveatKey []byte) (*macaroon.Macaroon, error) {
	m, err := macaroon.New(b.rootKey, []byte(rand.Text()), "juju model", macaroon.V2)
	if err != nil {
		return nil, fmt.Errorf("cannot mint macaroon: %w", err)
	}
	expiry := time.Now().Add(LoginLifetime).UTC().Format(time.RFC3339Nano)
	for _, condition := range []string{userCaveat + user, expiryCaveat + expiry} {
		if err := m.AddFirstPartyCaveat([]byte(condition)); err != nil {
			return nil, fmt.Errorf("cannot mint macaroon: %w", err)
		}
	}
	if err := m.AddThirdPartyCaveat(caveatKey, loginCaveatID(user), location); err != nil {
		return nil, fmt.Errorf("cannot mint macaroon: %w", err)
	}
	return m, nil
}

func loginCaveatID(user string) []byte { return []byte("is-authenticated-user " + user) }

// Verify reports whether any of the macaroons, each with its discharges, is a
// valid login of user.
func (b *Bakery) Verify(user string, macaroons []macaroon.Slice) bool {
	check := func(condition string) error {
		if text, ok := strings.CutPrefix(condition, expiryCaveat); ok {
			if expiry, err := time.Parse(time.RFC3339Nano, text); err == nil && time.Now().Before(expiry) {
				return nil
			}
		}
		if condition != userCaveat+user {
			return fmt.Errorf("caveat %q not satisfied", condition)
		}
		return nil
	}
	for _, ms := range macaroons {
		if len(ms) > 0 && !slices.Contains(ms, nil) && ms[0].Verify(b.rootKey, check, ms[1:]) == nil {
			return true
		}
	}
	return false
}

// RequestMacaroons returns the macaroons in an HTTPS request's cookies. Like
// Juju, it skips a cookie that it cannot read.
func RequestMacaroons(r *http.Request) []macaroon.Slice {
	var macaroons []macaroon.Slice
	for _, cookie := range r.Cookies() {
		if !strings.HasPrefix(cookie.Name, "macaroon-") {
			continue
		}
		var ms macaroon.Slice
		if data, err := base64.StdEncoding.DecodeString(cookie.Value); err == nil && json.Unmarshal(data, &ms) == nil {
			macaroons = append(macaroons, ms)
		}
	}
	return macaroons
}
