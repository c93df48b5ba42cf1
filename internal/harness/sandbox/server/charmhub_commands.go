package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/standin"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func charmhubCommands() []command {
	return []command{
		{"publish", 1, unlimited, publish},
		{"publish-charm", 1, 1, publishCharm},
		{"publish-bundle", 2, 2, publishBundle},
		{"charmhub", 0, 0, tuneCharmhub},
	}
}

func (c *call) readBundle() (*standin.Bundle, error) {
	var paths []string
	for _, arg := range c.args {
		paths = append(paths, c.path(arg))
	}
	return standin.Read(paths...)
}

func publish(flags *gnuflag.FlagSet) action {
	var architectures []string
	flags.Var(repeated(&architectures, oneOf(value.Architectures()...)), "arch", "")
	return func(_ context.Context, c *call) error {
		bundle, err := c.readBundle()
		if err != nil {
			return err
		}
		charms, err := bundle.Charms(c.session.catalogue.Authored, architectures...)
		if err != nil {
			return err
		}
		for _, ch := range charms {
			if _, err := c.session.catalogue.PublishCharm(ch); err != nil {
				return err
			}
		}
		return nil
	}
}

func declareRelease(flags *gnuflag.FlagSet, release *charmhub.Release) {
	flags.Var(repeated(&release.Channels, verbatim), "channel", "")
	flags.Var(parsed(&release.Revision, func(text string) (*int, error) {
		n, err := natural(text)
		return &n, err
	}), "revision", "")
}

func publishCharm(flags *gnuflag.FlagSet) action {
	ch := charmhub.Charm{Resources: map[string]int{}, ResourceSizes: map[string]int64{}}
	declareRelease(flags, &ch.Release)
	flags.StringVar(&ch.DefaultTrack, "default-track", "", "")
	flags.Var(repeated(&ch.Bases, value.ParseBase), "base", "")
	flags.Var(repeated(&ch.Architectures, oneOf(value.Architectures()...)), "arch", "")
	flags.Var(keyed(ch.Resources, natural), "resource", "")
	flags.Var(keyed(ch.ResourceSizes, byteCount), "resource-size", "")
	flags.Var(parsed(&ch.Padding, byteCount), "padding", "")
	scripted := flags.Bool("scripted", false, "")
	return func(_ context.Context, c *call) error {
		dir := c.path(c.args[0])
		metadata, err := os.ReadFile(filepath.Join(dir, "metadata.yaml"))
		if err != nil {
			return fmt.Errorf("cannot read charm: %w", err)
		}
		for name, content := range map[string]*string{"config.yaml": &ch.Config, "actions.yaml": &ch.Actions} {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("cannot read charm: %w", err)
			}
			*content = string(data)
		}
		if *scripted {
			if metadata, err = markScripted(metadata); err != nil {
				return err
			}
		}
		ch.Metadata = string(metadata)
		if len(ch.Bases) == 0 {
			ch.Bases = []value.Base{value.Ubuntu("24.04"), value.Ubuntu("22.04")}
		}
		if len(ch.Architectures) == 0 {
			ch.Architectures = []string{value.DefaultArchitecture}
		}
		_, err = c.session.catalogue.PublishCharm(ch)
		return err
	}
}

func publishBundle(flags *gnuflag.FlagSet) action {
	var bundle charmhub.Bundle
	declareRelease(flags, &bundle.Release)
	flags.BoolVar(&bundle.BadHash, "bad-hash", false, "")
	return func(_ context.Context, c *call) (err error) {
		bundle.Name = c.args[0]
		if bundle.Archive, err = charmhub.Zip(c.path(c.args[1])); err != nil {
			return err
		}
		_, err = c.session.catalogue.PublishBundle(bundle)
		return err
	}
}
