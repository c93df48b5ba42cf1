package model

// Cloud is the kind of cloud that a model is on. It is empty for the many that
// need no rule of their own.
type Cloud string

const (
	// MAAS lends out physical hosts, and may erase one that comes back.
	MAAS Cloud = "maas"
	// Manual has only the hosts that were enrolled by hand, and cannot create any.
	Manual Cloud = "manual"
)

// HasFixedHosts reports whether the cloud's machines are the operator's own
// hardware, whoever asked for them.
func (c Cloud) HasFixedHosts() bool {
	return c == MAAS || c == Manual
}
