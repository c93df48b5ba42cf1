// Package app is the cluster's node: a directory with one file for each database.
package app

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"path/filepath"
	"time"

	"github.com/canonical/go-dqlite/v3/client"
)

// Driver names the database/sql driver that opens a database, given the path
// of its file. The program registers it.
const Driver = "nodqlite"

// App is the node.
type App struct{ dir string }

// New returns the node that keeps its databases in dir.
func New(dir string, _ ...Option) (*App, error) { return &App{dir}, nil }

// Open opens a database, and creates it if need be.
func (a *App) Open(_ context.Context, name string) (*sql.DB, error) {
	return sql.Open(Driver, filepath.Join(a.dir, name))
}

// A lone node is always ready, always leads, and has nobody to hand over to.

func (*App) ID() uint64                                     { return client.Node().ID }
func (*App) Address() string                                { return client.Node().Address }
func (*App) Client(context.Context) (*client.Client, error) { return &client.Client{}, nil }
func (*App) Ready(context.Context) error                    { return nil }
func (*App) Handover(context.Context) error                 { return nil }
func (*App) Close() error                                   { return nil }

// Option is about replication or logging, and is ignored.
type Option func()

func ignored() {}

func WithAddress(string) Option            { return ignored }
func WithBusyTimeout(time.Duration) Option { return ignored }
func WithCluster([]string) Option          { return ignored }
func WithLogFunc(client.LogFunc) Option    { return ignored }
func WithTLS(_, _ *tls.Config) Option      { return ignored }
func WithTracing(client.LogLevel) Option   { return ignored }

// SimpleDialTLSConfig returns a configuration that nothing dials with.
func SimpleDialTLSConfig(tls.Certificate, *x509.CertPool) *tls.Config { return &tls.Config{} }
