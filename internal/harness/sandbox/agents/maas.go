package agents

import (
	"cmp"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// describeMAASNode gives an instance a system ID as its ID, and its hostname as its
// display name. Read in Juju's source.
func describeMAASNode(inst *state.Instance, number int) {
	inst.ID = cmp.Or(inst.ID, fmt.Sprintf("sys%03d", number))
	inst.DisplayName = cmp.Or(inst.DisplayName, inst.Hostname)
}
