package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// An offerClient is a user of JAAS, logged in to the controller.
type offerClient struct {
	person
	conn connection
}

func (sh *shell) addOfferClient(name, access string) offerClient {
	sh.Helper()
	p := sh.addPerson(name, "--jaas --access "+access)
	c := offerClient{p, p.dialController()}
	c.conn.expect(tokenLogin, tokenParams(p.AccessToken), loggedIn)
	return c
}

// newJAASOffer has an admin of the model offer db:sql as "db".
func newJAASOffer(t *testing.T) (*shell, offerClient) {
	t.Helper()
	sh := newShell(t, map[string]string{"bundle.yaml": "applications: {db: {charm: db, offers: {db: {endpoints: [sql, logs]}}}}"})
	sh.run("sandbox publish bundle.yaml", "juju deploy db")
	owner := sh.addOfferClient("olga", "admin")
	owner.offer("sql", succeeded)
	return sh, owner
}

func (c offerClient) offer(endpoint, want string) {
	c.Helper()
	c.conn.expect("ApplicationOffers 5 Offer", fmt.Sprintf(
		`{"Offers":[{"model-tag":"model-%s","offer-name":"db","application-name":"db","application-description":"","endpoints":{%q:%[2]q}}]}`,
		c.modelUUID, endpoint), want)
}

// modify takes a change as "ACTION LEVEL".
func (c offerClient) modify(user, change, want string) {
	c.Helper()
	action, level, _ := strings.Cut(change, " ")
	c.conn.expect("ApplicationOffers 5 ModifyOfferAccess", fmt.Sprintf(
		`{"changes":[{"user-tag":"user-%s","action":%q,"access":%q,"offer-url":"admin/%s.db"}]}`, user, action, level, c.model), want)
}

// list checks the reply for want, and returns each user's access.
func (c offerClient) list(want string) map[string]state.Access {
	c.Helper()
	var reply struct {
		Response struct {
			Results []struct {
				Users []struct {
					User   string
					Access state.Access
				}
			}
		}
	}
	c.decode(c.conn.expect("ApplicationOffers 5 ListApplicationOffers", fmt.Sprintf(
		`{"Filters":[{"owner-name":"admin","model-name":%q,"offer-name":"","application-name":"","application-description":"",
		"application-user":"","endpoints":null,"connected-users":null,"allowed-users":null}]}`, c.model), want), &reply)
	users := map[string]state.Access{}
	for _, offer := range reply.Response.Results {
		for _, u := range offer.Users {
			users[u.User] = u.Access
		}
	}
	return users
}

func TestJAASListsOffersToAnyUser(t *testing.T) {
	sh, owner := newJAASOffer(t)
	reader := sh.addOfferClient("rita", "read")
	if users := reader.list(`"application-name":"db"`); len(users) != 1 || users[state.Everyone] != state.Read {
		t.Errorf("one of everyone sees %v", users)
	}
	owner.modify(state.Everyone, "revoke read", succeeded)
	reader.list(`"results":null`)
	owner.modify(reader.User, "grant consume", succeeded)
	if users := reader.list(`"offer-name":"db"`); len(users) != 1 || users[reader.User] != state.Consume {
		t.Errorf("a consumer sees %v", users)
	}
	reader.modify(reader.User, "grant admin", `"code":"unauthorized access"`)
}

func TestJAASKeepsEachLevelOfAccessApart(t *testing.T) {
	const user, remains = "una@example.com", `try to remove them as well","code":""`
	_, owner := newJAASOffer(t)
	for i, step := range []struct {
		change, reply string
		left          state.Access
	}{
		{"grant read", succeeded, ""}, // Everyone has that.
		{"revoke read", remains, ""},
		{"grant admin", succeeded, state.Admin},
		{"grant admin", succeeded, state.Admin},
		{"grant consume", succeeded, state.Admin},
		{"revoke consume", remains, state.Admin},
		{"revoke admin", succeeded, ""},
		{"revoke admin", succeeded, ""},
		{"grant consume", succeeded, state.Consume},
		{"grant admin", succeeded, state.Admin},
		{"revoke admin", succeeded, state.Consume},
		{"grant admin", succeeded, state.Admin},
		{"revoke consume", remains, state.Admin}, // It is deleted all the same.
		{"revoke admin", succeeded, ""},
		{"revoke write", "unknown application offer access", ""},
	} {
		owner.modify(user, step.change, step.reply)
		if got := owner.list(`"users"`)[user]; got != step.left {
			t.Fatalf("step %d, %s: left %q, want %q", i, step.change, got, step.left)
		}
	}
	owner.modify(owner.User, "revoke admin", remains)
}

func TestJAASDoesNotReplaceAnOffer(t *testing.T) {
	sh, owner := newJAASOffer(t)
	owner.offer("logs", `"offer admin/`+sh.model+`.db already exists, please use a different name","code":"already exists"`)
	owner.list(`"endpoints":[{"name":"sql"`)
}
