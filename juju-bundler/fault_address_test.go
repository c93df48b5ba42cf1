package main

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

func TestFaultDeadAddresses(t *testing.T) {
	t.Parallel()
	r := firstDeploy.prepare(t)
	silent := listen(t, func(ctx context.Context, _ net.Conn) { <-ctx.Done() })
	broken := listen(t, func(context.Context, net.Conn) {})
	// The live one is first, since the stand-in for juju dials no other.
	r.setAddresses(r.address(), silent.address, broken.address)
	// The client dials in any order, 50 ms apart. A slow handshake has it try them all.
	r.must("sandbox", "link", "--delay", "100ms")
	r.check(r.bundler("deploy"))
	if silent.connections.Load() == 0 || broken.connections.Load() == 0 {
		t.Error("a dead address was never tried")
	}
	r.must("sandbox", "link", "--reset")
	firstDeploy.wantDone(r)
}

// TestFaultAddressDiesMidway starts at one address, and has to go on at another
// that it learns at login, as with a controller of several machines.
func TestFaultAddressDiesMidway(t *testing.T) {
	t.Parallel()
	r := firstDeploy.prepare(t)
	second := r.address()
	first := listen(t, forwardTo(second))
	r.setAddresses(first.address)
	r.must("sandbox", "link", "--hold", addHosts)
	run := r.start("deploy")
	r.must("sandbox", "link", "--await")
	first.die()
	r.check(run.exits(0))
	// Bundler never writes the client store, so later commands must be told.
	r.setAddresses(second, first.address)
	firstDeploy.wantDone(r)
}

// frontend is another address for the controller, on loopback.
type frontend struct {
	address     string
	connections atomic.Int32
	// die drops every connection, now and from now on. The port stays taken, so
	// that nothing else can come to be dialled in its place.
	die context.CancelFunc
}

func listen(t *testing.T, serve func(context.Context, net.Conn)) *frontend {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, die := context.WithCancel(t.Context())
	t.Cleanup(func() { _ = listener.Close() })
	f := &frontend{address: listener.Addr().String(), die: die}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			f.connections.Add(1)
			go func() {
				serve(ctx, conn)
				_ = conn.Close()
			}()
		}
	}()
	return f
}

// forwardTo ignores errors: the client sees each as a dropped connection.
func forwardTo(address string) func(context.Context, net.Conn) {
	return func(ctx context.Context, client net.Conn) {
		server, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return
		}
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		go func() { _, _ = io.Copy(server, client); hangUp() }()
		go func() { _, _ = io.Copy(client, server); hangUp() }()
		<-ctx.Done()
		_ = server.Close()
	}
}

var apiEndpoints = regexp.MustCompile(`api-endpoints: \['(.*)'\]`)

func (r *rig) controllersFile() (path string, data []byte, endpoints [][]byte) {
	r.t.Helper()
	path = filepath.Join(r.store(), "controllers.yaml")
	data, err := os.ReadFile(path)
	r.check(err)
	if endpoints = apiEndpoints.FindSubmatch(data); endpoints == nil {
		r.t.Fatalf("%s lists no address", path)
	}
	return path, data, endpoints
}

// address returns the controller's, as the client store has it.
func (r *rig) address() string {
	r.t.Helper()
	_, _, endpoints := r.controllersFile()
	return string(endpoints[1])
}

func (r *rig) setAddresses(addresses ...string) {
	r.t.Helper()
	path, data, endpoints := r.controllersFile()
	r.check(os.WriteFile(path, bytes.Replace(data, endpoints[1], []byte(strings.Join(addresses, "', '")), 1), 0o600))
}
