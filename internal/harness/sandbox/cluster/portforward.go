package cluster

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"k8s.io/cri-streaming/pkg/streaming/portforward"
	"k8s.io/klog/v2"
	"k8s.io/streaming/pkg/httpstream"
)

// These are assumed to be the kubelet's defaults.
const (
	idleTimeout           = 4 * time.Hour
	streamCreationTimeout = 30 * time.Second
)

// Kubernetes' code reports each broken connection to a global logger, which
// would print to standard error.
func init() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) }

// portForward does the API server's part, and leaves the streams to the code
// that a container runtime uses.
func (c *Cluster) portForward(w *response, r *http.Request, e *epoch, name string) *status {
	p, refusal := e.pod(name)
	switch {
	case refusal != nil:
		return refusal
	case p.Spec.NodeName == "":
		return failure(http.StatusBadRequest, "pod %s does not have a host assigned", name)
	case !httpstream.IsUpgradeRequest(r):
		return failure(http.StatusBadRequest, "Upgrade request required")
	}
	// The API server takes "ports", and passes it on as "port". Read in Kubernetes' source.
	r = r.Clone(r.Context())
	r.URL.RawQuery = url.Values{portforward.PortHeader: r.URL.Query()["ports"]}.Encode()
	options, err := portforward.NewV4Options(r)
	if err != nil {
		return failure(http.StatusBadRequest, "%v", err)
	}
	portforward.ServePortForward(w, r, forwarder{c.config, p}, name, p.Metadata.UID, options,
		idleTimeout, streamCreationTimeout, portforward.SupportedProtocols)
	return nil
}

// A forwarder connects streams to the ports of one pod.
type forwarder struct {
	config Config
	pod    pod
}

// PortForward implements portforward.PortForwarder.
func (f forwarder) PortForward(_ context.Context, name, _ string, port int32, stream io.ReadWriteCloser) error {
	f.config.Record("forward %s:%d", name, port)
	if !f.pod.listening || port != apiPort {
		go discard(stream)
		return fmt.Errorf("dial tcp4 127.0.0.1:%d: connect: connection refused", port)
	}
	conn, err := f.config.Dial()
	if err != nil {
		go discard(stream)
		return err
	}
	defer func() { _ = conn.Close() }()
	go func() {
		_, _ = io.Copy(conn, stream)
		_ = conn.Close()
		discard(stream)
	}()
	_, _ = io.Copy(stream, conn) // Either end may hang up, and that is no failure.
	return nil
}

// discard reads what is left of a stream, since unread data would block the
// other streams of its connection.
func discard(stream io.Reader) { _, _ = io.Copy(io.Discard, stream) }
