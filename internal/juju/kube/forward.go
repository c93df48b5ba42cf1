package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/juju/loggo"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
)

const loopback = "127.0.0.1"

var logger = loggo.GetLogger("bundler.kube")

// Dial connects to the service's port. Each connection has a port-forward of its own,
// because Kubernetes ends a whole port-forward when one of its connections fails.
func (s Service) Dial(ctx context.Context) (net.Conn, error) {
	conn, err := s.dial(ctx)
	if errors.Is(err, ErrUntrusted) && s.CACert == "" {
		err = fmt.Errorf("%w; %w", err, ErrNoCA)
	}
	if err != nil {
		return nil, fmt.Errorf("its Kubernetes cluster at %s: %w", s.APIHost, err)
	}
	return conn, nil
}

func (s Service) dial(ctx context.Context) (net.Conn, error) {
	c, err := s.cluster()
	if err != nil {
		return nil, err
	}
	pod, err := c.podOf(ctx, s.Name)
	if err != nil {
		return nil, err
	}
	// Left to itself, client-go would print its complaints among the run's output.
	complaints := funcr.New(func(_, line string) { logger.Debugf("%s", line) }, funcr.Options{})
	forwarding, stop := context.WithCancel(logr.NewContext(context.Background(), complaints))
	local, err := c.forward(ctx, forwarding, c.namespace.JoinPath("pods", pod, "portforward"), s.Port)
	var conn net.Conn
	if err == nil {
		conn, err = new(net.Dialer).DialContext(ctx, "tcp", local)
	}
	if err != nil {
		stop()
		return nil, fmt.Errorf("cannot forward port %s of pod %s: %w", s.Port, pod, err)
	}
	logger.Debugf("forwarding %s to port %s of pod %s", local, s.Port, pod)
	return forwarded{conn, stop}, nil
}

// forward returns a local address that leads to a pod's port until forwarding ends.
func (c cluster) forward(ctx, forwarding context.Context, pod *url.URL, port string) (string, error) {
	transport, upgrader, err := spdy.RoundTripperFor(c.config)
	if err != nil {
		return "", err
	}
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	forwarder, err := portforward.NewOnAddressesWithContext(forwarding, spdy.NewDialer(upgrader, client, http.MethodPost, pod),
		[]string{loopback}, []string{":" + port}, make(chan struct{}), nil, nil)
	if err != nil {
		return "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- forwarder.ForwardPorts() }()
	select {
	case <-forwarder.Ready:
	case err := <-ended:
		return "", cmp.Or(err, portforward.ErrLostConnectionToPod)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return "", err
	}
	return net.JoinHostPort(loopback, strconv.Itoa(int(ports[0].Local))), nil
}

// forwarded is a connection that takes its port-forward with it.
type forwarded struct {
	net.Conn
	stop func()
}

func (f forwarded) Close() error {
	defer f.stop()
	return f.Conn.Close()
}
