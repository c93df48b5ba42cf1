package object

// MachineRef names a machine without holding it. The zero value is no machine.
type MachineRef struct {
	ID string `json:"id,omitempty"`
	// Name is what an operator calls it, if that is known.
	Name string `json:"name,omitempty"`
}

// String returns "4 (node-4)", or the ID alone.
func (r MachineRef) String() string {
	if r.Name == "" {
		return r.ID
	}
	return r.ID + " (" + r.Name + ")"
}
