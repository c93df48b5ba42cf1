package bakery_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestOnlyAWholeLoginIsValid(t *testing.T) {
	oven := bakery.NewOven("here", time.Hour)
	login := must(oven.Login("there", "ann"))
	caveat := bakery.NewCaveat("there", bakery.Latest)
	demand := must(oven.Demand(caveat))
	twoFaced := must(oven.Declare("ann"))
	if err := twoFaced.AddFirstPartyCaveat([]byte("declared username bob")); err != nil {
		t.Fatal(err)
	}
	for name, invalid := range map[string]macaroon.Slice{
		"empty":        nil,
		"null":         {nil, login[1]},
		"undischarged": login[:1],
		"unbound":      {demand.M, must(caveat.Discharge([]byte{3, 0}, "ann")).M},
		"mismatched":   {demand.M, login[1]},
		"foreign":      must(bakery.NewOven("here", time.Hour).Login("there", "ann")),
		"two users":    {twoFaced},
	} {
		if user, err := oven.Verify([]macaroon.Slice{invalid}); err == nil {
			t.Errorf("%s: accepted as %q", name, user)
		}
		if user, err := oven.Verify([]macaroon.Slice{invalid, login}); user != "ann" {
			t.Errorf("%s, and then a valid login: got %q, %v", name, user, err)
		}
	}
}

func TestLoginInACookieIsValidUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		oven := bakery.NewOven("here", time.Hour)
		cookie := must(bakery.NewCookie("x", must(oven.Login("there", "ann"))))
		req := &http.Request{Header: http.Header{}}
		req.AddCookie(cookie)
		time.Sleep(time.Until(cookie.Expires) - time.Second)
		if _, err := oven.Verify(bakery.RequestMacaroons(req)); err != nil {
			t.Errorf("a fresh login was refused: %v", err)
		}
		time.Sleep(time.Second)
		if _, err := oven.Verify(bakery.RequestMacaroons(req)); err == nil {
			t.Error("an expired login was accepted")
		}
	})
}

func TestEachVersionHasItsOwnForm(t *testing.T) {
	oven := bakery.NewOven("here", time.Hour)
	for version, want := range map[bakery.Version]string{0: `{"caveats":[`, 2: `{"c":[`, 3: `"cdata":{"AwA":`} {
		if got := must(json.Marshal(must(oven.Demand(bakery.NewCaveat("there", version))))); !strings.Contains(string(got), want) {
			t.Errorf("version %d: want %s in: %s", version, want, got)
		}
	}
}
