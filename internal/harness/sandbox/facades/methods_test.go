package facades

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
)

func TestTheLinkCanIgnoreEveryWrite(t *testing.T) {
	for name := range methods {
		if call := link.Call(name); call.Writes() && !call.Ignorable() && call != "Pinger.Ping" {
			t.Errorf("the link cannot make up a reply to %s", call)
		}
	}
}
