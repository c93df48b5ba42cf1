package ready

// The reasons for which a run waits before or between its changes.
const (
	// NoMachine is a new unit that Juju has yet to give a machine.
	NoMachine Reason = "no-machine"
	// HostLock is another run on this host.
	HostLock Reason = "host-lock"
	// Lease is another run, whose Holder has the model's lease.
	Lease Reason = "lease"
	// Arrivals is a call that was cut short, on which the controller may still be at work.
	Arrivals Reason = "arrivals"
	// Rivals is any run whose lease this one may have erased, and which has yet to renew it.
	Rivals Reason = "rivals"
	// LateCall is a refresh or an upload that was cut short, and may yet land.
	LateCall Reason = "late-call"
	// Consumed is an offer that still counts a relation which another model has removed.
	Consumed Reason = "consumed"
	// ActionQueued and ActionRunning are a unit that has yet to start, or to finish, the action Other.
	ActionQueued  Reason = "action-queued"
	ActionRunning Reason = "action-running"
	// Unreachable is a controller that has been lost, or that is being upgraded.
	Unreachable Reason = "unreachable"
	// Changing is a model that changes so fast that Juju cannot give its status.
	Changing Reason = "changing"
)

// Holder says whose run has the model's lease.
type Holder struct {
	User, Host string
	PID        int
}

// Unmet is the error of a wait that was cut short.
type Unmet struct {
	Cause error
	// Pending says what had yet to happen.
	Pending []Pending
}

func (e *Unmet) Error() string { return e.Cause.Error() }
func (e *Unmet) Unwrap() error { return e.Cause }
