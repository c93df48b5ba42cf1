// Package juju4 puts a Juju 4 controller behind the sandbox.
//
// One Go program cannot link two versions of Juju, so the controller is the
// program sandbox4, from the module of that name. This package starts it with
// no network, and gives it three ways out: a listener for API connections, a
// socket to the Charmhub stand-in, and its standard streams for commands.
package juju4

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/rpc"
	"net/rpc/jsonrpc"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju/names/v5"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
)

// The API server starts a little after sandbox4 has answered.
const bootWithin, bootPoll = 3 * time.Minute, 200 * time.Millisecond

// Controller is a running sandbox4.
type Controller struct {
	process  *exec.Cmd
	commands *rpc.Client
	addr     string
	identity identity

	certificate tls.Certificate
	clientTLS   *tls.Config
	admin       api.Connection
	addingUser  sync.Mutex
}

// identity is what sandbox4 answers once it has bootstrapped.
type identity struct {
	UUID, Version, Cloud string
	CACert, Cert, Key    string
}

func program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(filepath.Dir(self), "sandbox4"))
}

// Installed reports whether sandbox4 is in the same directory as this program.
func Installed() bool {
	_, err := program()
	return err == nil
}

// Start bootstraps a controller. Models use charmhubURL unless they are given
// another on the same host and port. Files go in the temporary directory, and
// are the caller's to remove.
func Start(charmhubURL string) (*Controller, error) {
	c := &Controller{}
	if err := c.spawn(charmhubURL); err != nil {
		return nil, fmt.Errorf("cannot start Juju 4, which needs unprivileged user namespaces: %w", err)
	}
	if err := c.bootstrap(charmhubURL); err != nil {
		c.Stop()
		return nil, fmt.Errorf("cannot bootstrap Juju 4: %w", err)
	}
	return c, nil
}

func (c *Controller) spawn(charmhubURL string) error {
	path, err := program()
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "root")
	if err != nil {
		return err
	}
	if err := serveCharmhub(filepath.Join(root, "charmhub.socket"), charmhubURL); err != nil {
		return err
	}
	listener, err := c.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	c.process = &exec.Cmd{
		// Juju's unmanaged provider uses SSH, unless it finds itself in a program of this name.
		Path: path, Args: []string{"jujuagentd", root},
		Env:    []string{"HOME=/root", "GODEBUG=netdns=go"},
		Stderr: os.Stderr, ExtraFiles: []*os.File{listener},
	}
	stdin, stdinErr := c.process.StdinPipe()
	stdout, stdoutErr := c.process.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, isolate(c.process)); err != nil {
		return err
	}
	if err := c.process.Start(); err != nil {
		return err
	}
	c.commands = jsonrpc.NewClient(struct {
		io.Reader
		io.WriteCloser
	}{stdout, stdin})
	return nil
}

// listen opens the API's port. A socket stays in the network namespace that it
// was made in, so sandbox4 can accept connections on it and yet dial nothing.
func (c *Controller) listen() (*os.File, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	c.addr = listener.Addr().String()
	return listener.File()
}

func serveCharmhub(socket, charmhubURL string) error {
	target, err := url.Parse(charmhubURL)
	if err != nil {
		return err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	go func() { log.Print(http.Serve(listener, proxy)) }()
	return nil
}

func (c *Controller) bootstrap(charmhubURL string) error {
	args := struct{ CharmhubURL, Password string }{charmhubURL, controller.AdminPassword}
	if err := c.commands.Call("Sandbox.Bootstrap", args, &c.identity); err != nil {
		return err
	}
	pool, err := api.CreateCertPool(c.identity.CACert)
	if err != nil {
		return err
	}
	c.clientTLS = api.NewTLSConfig(pool)
	if c.certificate, err = tls.X509KeyPair([]byte(c.identity.Cert), []byte(c.identity.Key)); err != nil {
		return err
	}
	info := &api.Info{Addrs: []string{c.addr}, CACert: c.identity.CACert, Tag: names.NewUserTag(controller.AdminUser), Password: controller.AdminPassword}
	c.admin, err = api.Open(info, api.DialOpts{Timeout: bootWithin, RetryDelay: bootPoll})
	return err
}

// Stop kills the controller.
func (c *Controller) Stop() {
	_ = c.process.Process.Kill() // It may have ended already.
	_ = c.process.Wait()         // This only repeats that it was killed.
}

// Addr is the API server's address.
func (c *Controller) Addr() string { return c.addr }

// UUID identifies the controller.
func (c *Controller) UUID() string { return c.identity.UUID }

// Version is Juju's.
func (c *Controller) Version() string { return c.identity.Version }

// Cloud names the cloud whose machines are simulated.
func (c *Controller) Cloud() string { return c.identity.Cloud }

// CACert is the PEM certificate that clients must trust.
func (c *Controller) CACert() string { return c.identity.CACert }

// Certificate is the API server's own, with its key.
func (c *Controller) Certificate() tls.Certificate { return c.certificate }

// ClientTLS is the configuration for dialling the API server.
func (c *Controller) ClientTLS() *tls.Config { return c.clientTLS.Clone() }
