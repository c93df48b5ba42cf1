package main

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

const controllerNamespace = "/api/v1/namespaces/controller-sandbox"

// A clusterClient uses a store's proxy-config.
type clusterClient struct {
	*shell
	config map[string]string
}

func (c clusterClient) request(method, path string) *http.Request {
	req, err := http.NewRequestWithContext(c.Context(), method, c.config["api-host"]+path, nil)
	if err != nil {
		c.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+c.config["service-account-token"])
	return req
}

func (c clusterClient) roundTrip(method, path string) (*http.Response, error) {
	transport := &http.Transport{TLSClientConfig: trustingOnly(c.config["ca-cert"], ""), ForceAttemptHTTP2: true}
	c.Cleanup(transport.CloseIdleConnections)
	return transport.RoundTrip(c.request(method, path))
}

// expectReply checks the first JSON value of a reply, and returns it.
func (c clusterClient) expectReply(method, path string, code int, want string) (body json.RawMessage) {
	c.Helper()
	resp, err := c.roundTrip(method, path)
	if err != nil {
		c.Fatal(err)
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&body)
	if err != nil || resp.ProtoMajor != 2 || resp.StatusCode != code || !strings.Contains(string(body), want) {
		c.Errorf("%s %s: want HTTP/2 %d with %s, got %s %s %s (%v)", method, path, code, want, resp.Proto, resp.Status, body, err)
	}
	return body
}

func (c clusterClient) expectPods(query, want string) {
	c.Helper()
	var list struct {
		Items []struct{ Metadata struct{ Name string } }
	}
	if err := json.Unmarshal(c.expectReply("GET", controllerNamespace+"/pods?"+query, 200, `"PodList"`), &list); err != nil {
		c.Fatal(err)
	}
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Metadata.Name)
	}
	if got := strings.Join(names, " "); got != want {
		c.Errorf("%s: got pods %q, want %q", query, got, want)
	}
}

func (c clusterClient) forwardByWebsocket(pod, port string) (*websocket.Conn, error) {
	req := c.request("GET", controllerNamespace+"/pods/"+pod+"/portforward?ports="+port)
	req.URL.Scheme = "wss"
	dialer := websocket.Dialer{TLSClientConfig: trustingOnly(c.config["ca-cert"], ""), Subprotocols: []string{"v4.channel.k8s.io"}}
	ws, _, err := dialer.Dial(req.URL.String(), req.Header) //nolint:bodyclose // The library has already read it.
	if err != nil {
		return nil, err
	}
	c.Cleanup(func() { _ = ws.Close() })
	for range 2 { // Each channel starts with the port.
		if _, _, err := ws.ReadMessage(); err != nil {
			return nil, err
		}
	}
	return ws, nil
}

// A dataChannel is channel 0 of a forwarding websocket.
type dataChannel struct {
	ws     *websocket.Conn
	unread []byte
}

func (d *dataChannel) Read(p []byte) (int, error) {
	for len(d.unread) == 0 {
		_, message, err := d.ws.ReadMessage()
		if err != nil {
			return 0, err
		}
		if message[0] != 0 {
			return 0, errors.New(string(message[1:]))
		}
		d.unread = message[1:]
	}
	n := copy(p, d.unread)
	d.unread = d.unread[n:]
	return n, nil
}

func (d *dataChannel) Write(p []byte) (int, error) {
	return len(p), d.ws.WriteMessage(websocket.BinaryMessage, append([]byte{0}, p...))
}

func (c clusterClient) websocketStream(pod string) io.ReadWriter {
	ws, err := c.forwardByWebsocket(pod, c.config["remote-port"])
	if err != nil {
		c.Fatal(err)
	}
	return &dataChannel{ws: ws}
}

func (c clusterClient) spdyStream(pod string) (stream io.ReadWriter) {
	transport, err := spdy.NewRoundTripper(trustingOnly(c.config["ca-cert"], ""))
	if err != nil {
		c.Fatal(err)
	}
	req := c.request("POST", controllerNamespace+"/pods/"+pod+"/portforward")
	req.Header.Set("X-Stream-Protocol-Version", "portforward.k8s.io")
	resp, err := transport.RoundTrip(req) //nolint:bodyclose // The connection takes it over.
	if err != nil {
		c.Fatal(err)
	}
	conn, err := transport.NewConnection(resp)
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = conn.Close() })
	for _, kind := range []string{"error", "data"} {
		if stream, err = conn.CreateStream(http.Header{"Streamtype": {kind}, "Port": {c.config["remote-port"]}, "Requestid": {"0"}}); err != nil {
			c.Fatal(err)
		}
	}
	return stream
}

// dialStream returns a dial function whose connection is the stream.
func dialStream(stream io.ReadWriter) func(context.Context, string, string) (net.Conn, error) {
	return func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go func() { _, _ = io.Copy(stream, far) }()
		go func() {
			_, _ = io.Copy(far, stream)
			_ = far.Close()
		}()
		return near, nil
	}
}

func newClusterClient(t *testing.T, flags string) clusterClient {
	sh := newShell(t, nil)
	return clusterClient{sh, sh.route("--kubernetes " + flags).Proxy.Config}
}

func TestClusterForwards(t *testing.T) {
	for method, open := range map[string]func(clusterClient, string) io.ReadWriter{
		"GET":  clusterClient.websocketStream,
		"POST": clusterClient.spdyStream,
	} {
		t.Run(method, func(t *testing.T) {
			sh := newShell(t, nil)
			entry := sh.route("--kubernetes")
			c, dialer := clusterClient{sh, entry.Proxy.Config}, dialerFor(entry)
			if _, err := dialRoute(t, dialer, entry.APIEndpoints[0]); err == nil {
				t.Error("the endpoint leads to the controller")
			}
			for _, pod := range []string{"controller-0", "controller-1"} {
				dialer.NetDialContext = dialStream(open(c, pod))
				conn := sh.logInAt(dialer, "localhost")
				sh.expectSeen("kubernetes", method, controllerNamespace+"/pods/"+pod+"/portforward 101", "forward "+pod+":17070")
				sh.run("sandbox cluster --restart-pod")
				if _, message, err := conn.ws.ReadMessage(); err == nil {
					t.Errorf("the connection outlived its pod: %s", message)
				}
			}
		})
	}
}

func TestClusterForwardsNowhereElse(t *testing.T) {
	c := newClusterClient(t, "")
	for _, test := range []struct{ pod, port, want string }{
		{"controller-0", "80", "connection refused"},
		{"controller-terminating", "17070", "connection refused"},
		{"modeloperator", "17070", "connection refused"},
		{"controller-pending", "17070", "bad handshake"},
		{"absent", "17070", "bad handshake"},
	} {
		ws, err := c.forwardByWebsocket(test.pod, test.port)
		if err == nil {
			_, err = io.ReadAll(&dataChannel{ws: ws})
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s:%s: got %v, want %s", test.pod, test.port, err, test.want)
		}
	}
}

func TestClusterListsPods(t *testing.T) {
	const selected = "labelSelector=app.kubernetes.io/name=controller"
	c := newClusterClient(t, "--prefix /k8s")
	c.expectReply("GET", controllerNamespace+"/services/"+c.config["service"], 200, `"selector":{"app.kubernetes.io/name":"controller"}`)
	c.expectPods("", "modeloperator controller-pending controller-terminating controller-0")
	c.expectPods(selected+"&fieldSelector=status.phase=Running", "controller-terminating controller-0")
	c.expectReply("GET", controllerNamespace+"/pods?watch=true", 200, `"ADDED"`)
	c.run("sandbox cluster --no-pod")
	c.expectPods(selected, "controller-pending controller-terminating")
	c.expectReply("GET", controllerNamespace+"/pods/controller-0", 404, `"reason":"NotFound"`)
	c.run("sandbox cluster --restart-pod")
	c.expectReply("GET", controllerNamespace+"/pods/controller-1", 200, `"kind":"Pod"`)
}

func TestClusterAllowsOnlyJujusRole(t *testing.T) {
	c := newClusterClient(t, "")
	for _, path := range []string{
		controllerNamespace + "/services",
		controllerNamespace + "/endpoints/controller-service",
		controllerNamespace + "/pods/controller-0/log",
		"/api/v1/namespaces/default/pods",
		"/api/v1/pods",
	} {
		c.expectReply("GET", path, 403, `"reason":"Forbidden"`)
	}
	c.expectReply("DELETE", controllerNamespace+"/pods/controller-0", 403, "cannot delete")
	c.run("sandbox routes --reset", "sandbox cluster --revoke-token")
	c.expectReply("GET", controllerNamespace+"/pods?limit=1", 401, `"kind":"Status"`)
	c.expectSeen("kubernetes GET " + controllerNamespace + "/pods 401")
}

func TestClusterImpostor(t *testing.T) {
	c := newClusterClient(t, "--impostor")
	if _, err := c.forwardByWebsocket("controller-0", "17070"); !errors.As(err, new(x509.UnknownAuthorityError)) {
		t.Errorf("got %v", err)
	}
	c.expectSeen("impostor handshake")
}

func TestClusterWithHostAndNoCA(t *testing.T) {
	config := newClusterClient(t, "--host k8s.test --no-ca").config
	if caCert, ok := config["ca-cert"]; !ok || caCert != "" || !strings.HasPrefix(config["api-host"], "https://k8s.test:") {
		t.Errorf("got %v", config)
	}
}
