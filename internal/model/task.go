package model

// Task is one run of a charm's action on one unit.
type Task struct {
	ID     string
	Status TaskStatus
	// Message is what the charm, or else Juju, says of a failure.
	Message string
}

// TaskStatus is how far a task has got. There are several ways to end but for completing.
type TaskStatus string

// The statuses that Bundler tells apart.
const (
	TaskPending   TaskStatus = "pending"
	TaskRunning   TaskStatus = "running"
	TaskAborting  TaskStatus = "aborting"
	TaskCompleted TaskStatus = "completed"
)

// Ended reports whether the task's status is its last.
func (t Task) Ended() bool {
	return t.Status != TaskPending && t.Status != TaskRunning && t.Status != TaskAborting
}
