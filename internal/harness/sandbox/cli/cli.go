// Package cli is the sandbox's command line. It runs a server, or passes a
// command to one that is running.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/help"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/server"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// Main runs a command line and returns its exit code: 1 for a failure, 2 for
// wrong usage.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := run(ctx, args)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "sandbox:", err)
	if _, misused := errors.AsType[usageError](err); misused {
		return 2
	}
	return 1
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usageError(`no command given; see "sandbox help"`)
	}
	switch args[0] {
	case "help", "--help", "-h":
		return printHelp(args[1:])
	case "serve":
		return serve(ctx, args[1:])
	case "open":
		return open(ctx, args)
	}
	if !server.Knows(args[0]) {
		return usageError(fmt.Sprintf("unknown command %q; see \"sandbox help\"", args[0]))
	}
	dir := os.Getenv("JUJU_DATA")
	if dir == "" {
		return usageError(`JUJU_DATA must name a client store made by "sandbox open"`)
	}
	session, model, err := store.Read(dir)
	if err != nil {
		return err
	}
	return forward(ctx, session.URL, server.Request{Args: args, Store: dir, Session: session.ID, Model: model})
}

func printHelp(args []string) error {
	text := strings.TrimSpace(help.Text)
	if len(args) > 0 {
		text = help.Command(args[0])
	}
	if text == "" {
		return usageError(fmt.Sprintf("unknown command %q", args[0]))
	}
	_, err := fmt.Println(text)
	return err
}

func open(ctx context.Context, args []string) error {
	if len(args) != 3 {
		return usageError("usage: sandbox open DIR STORE")
	}
	address, err := store.ReadSession(filepath.Join(args[1], addressFile))
	if err != nil {
		return fmt.Errorf("cannot find a server in %s: %w", args[1], err)
	}
	return forward(ctx, address.URL, server.Request{Args: args})
}

// forward has the server run a command, and does this side's part of it.
func forward(ctx context.Context, url string, req server.Request) (err error) {
	if req.WorkDir, err = os.Getwd(); err != nil {
		return err
	}
	resp, err := server.Send(ctx, url, req)
	if err != nil {
		return err
	}
	if resp.Store != nil {
		if err := store.Write(*resp.Store); err != nil {
			return err
		}
	}
	_, err = fmt.Print(resp.Output)
	switch {
	case resp.Misused:
		return usageError(resp.Error)
	case resp.Error != "":
		return errors.New(resp.Error)
	}
	return err
}
