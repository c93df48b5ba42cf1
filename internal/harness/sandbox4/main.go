// Command sandbox4 is Juju 4's controller agent, with a cloud whose machines and
// units are simulated. It is started by the sandbox, through its juju4 package,
// and takes that program's commands on its standard streams. See docs/sandbox.md.
//
// The module's path is under Juju's, because that is what lets Go code import
// Juju's internal packages. For the same reason it can import none of Bundler's.
package main

import (
	"io"
	"log"
	"net/rpc"
	"net/rpc/jsonrpc"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal(`sandbox4 is not run by hand: use "sandbox serve"`)
	}
	if err := confine(os.Args[1]); err != nil {
		log.Fatalf("cannot confine Juju: %v", err)
	}
	server := rpc.NewServer()
	if err := server.Register(newSandbox()); err != nil {
		log.Fatal(err)
	}
	replies := os.Stdout
	os.Stdout = os.Stderr // Whatever Juju prints belongs in the log.
	server.ServeCodec(jsonrpc.NewServerCodec(struct {
		io.Reader
		io.WriteCloser
	}{exitAtEOF{os.Stdin}, replies}))
}

// exitAtEOF ends the process when the sandbox has gone, even if commands are running.
type exitAtEOF struct{ io.Reader }

func (e exitAtEOF) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if err != nil {
		os.Exit(0)
	}
	return n, nil
}
