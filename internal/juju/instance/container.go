// Package instance describes what a machine is made of: its kind of container, and
// the hardware that its cloud reports.
package instance

// ContainerType is a kind of container. The zero value is a machine that is not one.
type ContainerType string

// The kinds of container. Juju 4 has no KVM.
const (
	LXD ContainerType = "lxd"
	KVM ContainerType = "kvm"
	// None is only for the constraint "container", where it asks for a whole machine.
	None ContainerType = "none"
)
