// Package audit records attempts to log in.
package audit

import (
	"fmt"
	"slices"
	"sync"
)

// Kind is what a user offered as proof.
type Kind string

// The kinds of login.
const (
	Password          Kind = "password"
	Macaroon          Kind = "macaroon"
	SessionToken      Kind = "session-token"
	ClientCredentials Kind = "client-credentials"
	Device            Kind = "device"
)

// Upload is the same proof in an HTTPS request.
func (k Kind) Upload() Kind { return "upload-" + k }

// Attempt is one attempt to log in.
type Attempt struct {
	Kind Kind
	User string
	OK   bool
	// CLIArgs is nil unless the attempt was a call of Admin.Login.
	CLIArgs *string
}

// String is the line that "sandbox logins" prints.
func (a Attempt) String() string {
	result := "refused"
	if a.OK {
		result = "ok"
	}
	line := fmt.Sprintf("%s %s %s", a.Kind, a.User, result)
	if a.CLIArgs != nil {
		line += fmt.Sprintf(" cli-args=%q", *a.CLIArgs)
	}
	return line
}

// Log is a list of attempts. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	attempts []Attempt
}

// Record adds an attempt. A nil Log discards it.
func (l *Log) Record(a Attempt) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.attempts = append(l.attempts, a)
}

// Attempts returns the attempts in order.
func (l *Log) Attempts() []Attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.attempts)
}
