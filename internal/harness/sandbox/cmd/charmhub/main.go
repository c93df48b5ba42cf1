// Command charmhub serves the Charmhub stand-in on its own, for the lab.
//
//	charmhub ADDRESS DIR...
//
// Each DIR becomes the next stable revision of its charm, released with the same
// revision of each of its resources. It holds metadata.yaml, config.yaml, and the
// charm's other files under code/.
package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/arch"
	corebase "github.com/juju/juju/core/base"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: charmhub ADDRESS DIR...")
		os.Exit(2)
	}
	fmt.Fprintln(os.Stderr, "charmhub:", serve(os.Args[1], os.Args[2:]))
	os.Exit(1)
}

func serve(address string, dirs []string) error {
	catalogue := charmhub.NewCatalogue("http://" + address)
	revisions := map[string]int{}
	for _, dir := range dirs {
		ch, meta, err := read(dir)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", dir, err)
		}
		revisions[meta.Name]++
		for name := range meta.Resources {
			ch.Resources[name] = revisions[meta.Name]
		}
		if _, err := catalogue.PublishCharm(ch); err != nil {
			return err
		}
	}
	return http.ListenAndServe(address, catalogue.Handler())
}

func read(dir string) (charmhub.Charm, *charm.Meta, error) {
	metadata, metadataErr := os.ReadFile(filepath.Join(dir, "metadata.yaml"))
	config, configErr := os.ReadFile(filepath.Join(dir, "config.yaml"))
	if err := errors.Join(metadataErr, configErr); err != nil {
		return charmhub.Charm{}, nil, err
	}
	ch := charmhub.Charm{
		Metadata:      string(metadata),
		Config:        string(config),
		Code:          os.DirFS(filepath.Join(dir, "code")),
		Bases:         []corebase.Base{corebase.MakeDefaultBase(corebase.UbuntuOS, "24.04")},
		Architectures: []string{arch.HostArch()},
		Resources:     map[string]int{},
	}
	meta, err := charm.ReadMeta(strings.NewReader(ch.Metadata))
	return ch, meta, err
}
