// Package driver would reach a database over the network, which only Juju's
// debugging shell does.
package driver

import (
	"database/sql/driver"
	"errors"

	"github.com/canonical/go-dqlite/v3/client"
)

// SQLite's result codes for a locked database.
const (
	ErrBusy         = 5
	ErrBusyRecovery = ErrBusy | 1<<8
	ErrBusySnapshot = ErrBusy | 2<<8
)

// Error is never returned. Juju knows the errors of go-sqlite3 as well.
type Error struct {
	Code    int
	Message string
}

func (e Error) Error() string { return e.Message }

// Option is ignored.
type Option struct{}

// WithDialFunc is ignored.
func WithDialFunc(client.DialFunc) Option { return Option{} }

// New always fails.
func New(client.NodeStore, ...Option) (driver.Driver, error) { return nil, errors.ErrUnsupported }
