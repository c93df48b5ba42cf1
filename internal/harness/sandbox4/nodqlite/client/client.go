// Package client answers questions about the cluster, without a network.
package client

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
)

// NodeRole is the part that a node takes in replication.
type NodeRole int

const (
	Voter NodeRole = iota
	StandBy
	Spare
)

func (r NodeRole) String() string { return []string{"voter", "stand-by", "spare"}[r] }

// NodeInfo describes a member of the cluster.
type NodeInfo struct {
	ID      uint64
	Address string
	Role    NodeRole
}

// Node is the only member. Nothing listens at its address, but Juju's agent
// does not start on a node that has none.
func Node() NodeInfo { return NodeInfo{ID: 1, Address: "127.0.0.1:17666", Role: Voter} }

// Client is a connection to the leader.
type Client struct{}

func FindLeader(context.Context, NodeStore, ...Option) (*Client, error) { return &Client{}, nil }

func (*Client) Cluster(context.Context) ([]NodeInfo, error) { return []NodeInfo{Node()}, nil }
func (*Client) Leader(context.Context) (*NodeInfo, error)   { return new(Node()), nil }
func (*Client) Close() error                                { return nil }

// NodeStore remembers the members of a cluster.
type NodeStore interface {
	Get(context.Context) ([]NodeInfo, error)
	Set(context.Context, []NodeInfo) error
}

// YamlNodeStore needs no file, since the members never change.
type YamlNodeStore struct{}

func NewYamlNodeStore(string) (*YamlNodeStore, error) { return &YamlNodeStore{}, nil }

func (*YamlNodeStore) Get(context.Context) ([]NodeInfo, error) { return []NodeInfo{Node()}, nil }
func (*YamlNodeStore) Set(context.Context, []NodeInfo) error   { return nil }

// Option is ignored.
type Option struct{}

// DialFunc would connect to another node.
type DialFunc func(ctx context.Context, address string) (net.Conn, error)

func WithDialFunc(DialFunc) Option                              { return Option{} }
func DialFuncWithTLS(dial DialFunc, _ *tls.Config) DialFunc     { return dial }
func DefaultDialFunc(context.Context, string) (net.Conn, error) { return nil, errors.ErrUnsupported }

// LogFunc would receive the node's log.
type LogFunc = func(level LogLevel, format string, args ...any)

// LogLevel is the severity of a line of that log.
type LogLevel int

const (
	LogNone LogLevel = iota
	LogDebug
	LogInfo
	LogWarn
	LogError
)

func (l LogLevel) String() string { return []string{"NONE", "DEBUG", "INFO", "WARN", "ERROR"}[l] }
