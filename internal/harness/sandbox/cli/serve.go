package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"syscall"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/server"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

const addressFile = "server.json"

func serve(ctx context.Context, args []string) error {
	flags := gnuflag.NewFlagSet("serve", gnuflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	untilStdinCloses := flags.Bool("until-stdin-closes", false, "")
	var config controller.Config
	flags.StringVar(&config.Release, "juju", facades.DefaultRelease, "")
	flags.BoolVar(&config.ReplaceAnnotations, "replace-annotations", false, "")
	if err := flags.Parse(true, args); err != nil || flags.NArg() != 1 {
		return usageError("usage: sandbox serve DIR [--juju VERSION] [--replace-annotations] [--until-stdin-closes]")
	}
	if err := config.Check(); err != nil {
		return usageError(err.Error())
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if *untilStdinCloses {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // An error ends the input too.
			cancel()
		}()
	}
	return serveIn(ctx, flags.Arg(0), config)
}

// serveIn runs a server until ctx is done. It keeps its log and address in dir.
func serveIn(ctx context.Context, dir string, config controller.Config) (err error) {
	logFile, err := claim(dir)
	if err != nil {
		return fmt.Errorf("cannot serve in %s: %w", dir, err)
	}
	defer func() { _ = logFile.Close() }()
	log.SetOutput(logFile)
	if os.Getenv(schema.Variable) == "" {
		log.Printf("calls are not checked against Juju's schema, since %s is not set", schema.Variable)
	}
	s, err := server.Start(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	address := filepath.Join(dir, addressFile)
	if err := store.WriteSession(address, store.Session{URL: s.URL()}); err != nil {
		return fmt.Errorf("cannot record the server's address: %w", err)
	}
	defer func() { _ = os.Remove(address) }() // The directory itself may be gone.
	if _, err := fmt.Println("ready"); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// claim opens a directory's log, whose lock keeps a second server out.
func claim(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(errors.New("another server is using it"), file.Close())
	}
	return file, nil
}
