package ready

// Recovery is what a run does, unasked, about a fault that it has met.
type Recovery struct {
	Step Step
	// Failure is the hook that is retried, for the Attempt-th time of Attempts.
	Failure           Failure
	Attempt, Attempts int
}

// Step is a kind of Recovery.
type Step string

// The steps.
const (
	// Resume takes over from a run that was interrupted.
	Resume Step = "resume"
	// Reconnect follows a lost connection.
	Reconnect Step = "reconnect"
	// ReadAgain follows a model that was busy, or that changed under a plan.
	ReadAgain Step = "read-again"
	// RetryHook runs a failed hook again.
	RetryHook Step = "retry-hook"
)
