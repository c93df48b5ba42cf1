// Package cluster stands in for the API server of a Kubernetes cluster that
// holds a Juju controller. It serves what a client needs to forward a port.
package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// These are assumed to be what Juju gives a controller named "sandbox".
const (
	namespace      = "controller-sandbox"
	serviceName    = "controller-service"
	serviceAccount = "controller-proxy"
	apiPort        = 17070
)

// Config says what a cluster leads to, and whom it tells about the traffic.
type Config struct {
	// Dial connects to the controller.
	Dial func() (net.Conn, error)
	// Record is given a line for each request and each forwarded connection.
	Record func(format string, args ...any)
}

// Cluster is an http.Handler.
type Cluster struct {
	config Config
	token  string

	mu       sync.Mutex
	revoked  bool
	restarts int
	current  *epoch
}

// An epoch is a period in which the pods do not change.
type epoch struct {
	version int
	pods    []pod
	// ctx is done when the epoch has ended.
	ctx context.Context
	end context.CancelFunc
}

// New returns a cluster in which the controller's pod is running.
func New(config Config) *Cluster {
	c := &Cluster{config: config, token: rand.Text()}
	c.current = newEpoch(1, controllerPod("controller-0"))
	return c
}

func newEpoch(version int, running ...pod) *epoch {
	ctx, end := context.WithCancel(context.Background())
	return &epoch{version: version, pods: slices.Concat(decoys(), running), ctx: ctx, end: end}
}

// ProxyConfig is the client store's way to the controller, if the cluster is
// served at the URL apiHost. The keys, and that ca-cert is plain PEM, are read
// in Juju's source.
func (c *Cluster) ProxyConfig(apiHost, caCert string) *store.Proxy {
	return &store.Proxy{
		Type: "kubernetes-port-forward",
		Config: map[string]string{
			"api-host":              apiHost,
			"ca-cert":               caCert,
			"namespace":             namespace,
			"remote-port":           strconv.Itoa(apiPort),
			"service":               serviceName,
			"service-account-token": c.token,
		},
	}
}

// RestartPod drops every forwarded connection, and runs the controller in a pod
// with a new name.
func (c *Cluster) RestartPod() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.restarts++
	c.current.end()
	c.current = newEpoch(c.current.version+1, controllerPod(fmt.Sprintf("controller-%d", c.restarts)))
}

// RemovePod drops every forwarded connection, and leaves only the decoys.
func (c *Cluster) RemovePod() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current.end()
	c.current = newEpoch(c.current.version + 1)
}

// RevokeToken makes every later request unauthorized. Forwarded connections stay open.
func (c *Cluster) RevokeToken() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.revoked = true
}

func (c *Cluster) accepts(token string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return token == c.token && !c.revoked
}

func (c *Cluster) epoch() *epoch {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

func (e *epoch) pod(name string) (pod, *status) {
	for _, p := range e.pods {
		if p.Metadata.Name == name {
			return p, nil
		}
	}
	return pod{}, notFound("pods", name)
}
