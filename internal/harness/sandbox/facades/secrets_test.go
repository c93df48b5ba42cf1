package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func TestRevokingWhatIsNotThere(t *testing.T) {
	for release, want := range map[string]struct{ application, secret string }{
		"3.3": {succeeded, succeeded},
		"3.6": {succeeded, succeeded},
		"4.0": {`application \"gone\" not found","code":""`, `secret not found","code":"secret not found"`},
	} {
		t.Run(release, func(t *testing.T) {
			s := newSiteOf(t, release, state.Machines)
			c, _ := s.as(state.Write)
			c.deployDB()
			c.expect("Secrets.CreateSecrets", `{"args":[{"label":"s","content":{"data":{"key":"MQ=="}}}]}`, "secret:")
			c.expect("Secrets.RevokeSecret", `{"label":"s","applications":["db"]}`, succeeded)
			c.expect("Secrets.RevokeSecret", `{"label":"s","applications":["gone"]}`, want.application)
			c.expect("Secrets.RevokeSecret", `{"uri":"secret:cs8hkqnmp25c77u2ic4g","applications":["db"]}`, want.secret)
			c.expect("Secrets.RevokeSecret", `{"label":"t","applications":["db"]}`, `not found: secret "t" not found`)
			reader, _ := s.as(state.Read)
			reader.expect("Secrets.RevokeSecret", `{"label":"s","applications":["db"]}`, denied)
		})
	}
}
