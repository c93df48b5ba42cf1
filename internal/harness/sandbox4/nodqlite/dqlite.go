// Package dqlite takes the place of go-dqlite, whose C library is too old in
// Debian. It offers as much of that API as Juju compiles against, for a cluster
// of one node whose databases are plain SQLite files.
//
// Nearly all of Juju's server imports this module, so any edit to it recompiles
// the server. Whatever might need tuning belongs to the driver: see app.Driver.
package dqlite

import "github.com/canonical/go-dqlite/v3/client"

// NodeInfo describes a member of the cluster.
type NodeInfo = client.NodeInfo

// ReconfigureMembership does nothing: the cluster always has the same one node.
func ReconfigureMembership(string, []NodeInfo) error { return nil }
