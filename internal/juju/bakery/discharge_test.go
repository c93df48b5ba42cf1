package bakery

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"gopkg.in/macaroon.v2"
)

var rootKey = []byte("the controller's own key")

func mint(t *testing.T, key []byte, id string, thirdParty string, caveatID string) *macaroon.Macaroon {
	t.Helper()
	m, err := macaroon.New(key, []byte(id), "", macaroon.V2)
	if err == nil && thirdParty != "" {
		// In these tests, a caveat's ID is its key too.
		err = m.AddThirdPartyCaveat([]byte(caveatID), []byte(caveatID), thirdParty)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// provider serves /discharge. Its answer is a macaroon to grant, or the JSON of a refusal.
func provider(t *testing.T, answer func(r *http.Request, self, id string) any) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, _ := base64.RawURLEncoding.DecodeString(r.FormValue("id64"))
		switch a := answer(r, "http://"+r.Host, string(id)).(type) {
		case *macaroon.Macaroon:
			fmt.Fprintf(w, `{"Macaroon": {"m": %s}}`, encode(t, a))
		case string:
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(w, a)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func encode(t *testing.T, m *macaroon.Macaroon) []byte {
	t.Helper()
	data, err := json.Marshal(m)
	if err != nil {
		t.Error(err)
	}
	return data
}

func discharge(t *testing.T, location string) error {
	t.Helper()
	client := Client{HTTP: new(http.Client), Visit: func(page *url.URL) error { return fmt.Errorf("it opened %s", page) }}
	list, err := client.Discharge(t.Context(), &Macaroon{M: *mint(t, rootKey, "login", location, "who")})
	if err != nil {
		return err
	}
	return verify(list)
}

func verify(list []byte) error {
	var all macaroon.Slice
	if err := json.Unmarshal(list, &all); err != nil {
		return err
	}
	return all[0].Verify(rootKey, func(string) error { return nil }, all[1:])
}

func TestDischargeOfADischargeIsBoundToTheFirstMacaroon(t *testing.T) {
	t.Parallel()
	err := discharge(t, provider(t, func(_ *http.Request, self, id string) any {
		if id == "who" {
			return mint(t, []byte(id), id, self, "second factor")
		}
		return mint(t, []byte(id), id, "", "")
	}))
	if err != nil {
		t.Error(err)
	}
}

func TestProviderThatWantsAMacaroonOfItsOwnGetsItAsACookie(t *testing.T) {
	t.Parallel()
	err := discharge(t, provider(t, func(r *http.Request, self, id string) any {
		proven := false
		for _, cookie := range r.Cookies() {
			list, _ := base64.StdEncoding.DecodeString(cookie.Value)
			proven = proven || verify(list) == nil
		}
		if id == "who" && !proven {
			return fmt.Sprintf(`{"Code": "macaroon discharge required", "Info": {"Macaroon": {"m": %s}}}`, encode(t, mint(t, rootKey, "own", self, "agent")))
		}
		return mint(t, []byte(id), id, "", "")
	}))
	if err != nil {
		t.Error(err)
	}
}

func TestProviderThatCannotBeSatisfiedIsNamed(t *testing.T) {
	t.Parallel()
	interaction := func(methods string) func(*http.Request, string, string) any {
		return func(*http.Request, string, string) any {
			return `{"Code": "interaction required", "Info": {"InteractionMethods": ` + methods + `}}`
		}
	}
	for _, test := range []struct {
		answer func(r *http.Request, self, id string) any
		want   string
	}{
		{func(_ *http.Request, self, id string) any { return mint(t, []byte(id), id, self, id) }, "too many login steps"},
		{func(*http.Request, string, string) any { return "<html>" }, "it answers: 401 Unauthorized"},
		{func(*http.Request, string, string) any { return nil }, "cannot be understood"},
		{interaction(`{"agent": {}}`), "no web page"},
		{interaction(`{"browser-window": {"VisitURL": "file:///login"}}`), "no web page"},
		{interaction(`{"browser-window": {"VisitURL": "login?did=1"}}`), "/login?did=1"},
	} {
		location := provider(t, test.answer)
		if err := discharge(t, location); err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), location) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
