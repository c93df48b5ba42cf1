package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/juju4"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/mongod"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/server"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/supervise"
)

const (
	// childCommand is how serve runs the server proper. It is not for users.
	childCommand = "serve-child"
	addressFile  = "server.json"
)

func serve(ctx context.Context, args []string) error {
	flags := gnuflag.NewFlagSet("serve", gnuflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	untilStdinCloses := flags.Bool("until-stdin-closes", false, "")
	if err := flags.Parse(true, args); err != nil || flags.NArg() != 1 {
		return usageError("usage: sandbox serve DIR [--until-stdin-closes]")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if *untilStdinCloses {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // An error ends the input too.
			cancel()
		}()
	}
	env, err := childEnvironment(ctx)
	if err != nil {
		return err
	}
	dir := flags.Arg(0)
	log, err := claim(dir)
	if err != nil {
		return fmt.Errorf("cannot serve in %s: %w", dir, err)
	}
	defer func() { _ = log.Close() }()
	return supervise.Run(ctx, supervise.Child{
		Args:  []string{childCommand, dir},
		Env:   env,
		Log:   log,
		Ready: func() { fmt.Println("ready") },
	})
}

// childEnvironment is small, to keep the user's Juju data and proxies out of reach.
func childEnvironment(ctx context.Context) ([]string, error) {
	if juju4.Installed() {
		return nil, nil
	}
	mongodPath, err := mongod.Ensure(ctx, os.Stderr)
	return []string{"PATH=" + os.Getenv("PATH"), mongod.Variable + "=" + mongodPath}, err
}

// claim opens a directory's log, whose lock keeps a second server out.
func claim(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(filepath.Join(dir, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(log.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(errors.New("another server is using it"), log.Close())
	}
	return log, nil
}

func serveAsChild(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return usageError("usage: sandbox serve DIR")
	}
	address := filepath.Join(args[0], addressFile)
	return supervise.Serve(ctx, func() (func(), error) {
		s, err := server.Start()
		if err != nil {
			return nil, err
		}
		if err := store.WriteSession(address, store.Session{URL: s.URL()}); err != nil {
			s.Stop()
			return nil, fmt.Errorf("cannot record the server's address: %w", err)
		}
		return func() {
			s.Stop()
			_ = os.Remove(address) // The directory itself may be gone.
		}, nil
	})
}
