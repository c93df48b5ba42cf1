package model

import "github.com/juju-bundler/juju-bundler/internal/juju/base"

// Platform is what a charm is built for. An empty field is not decided yet.
type Platform struct {
	Base base.Base
	Arch string
	// Preferred is the base to take, if the charm has it, when Base is empty.
	Preferred base.Base
}
