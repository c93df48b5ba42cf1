// Command snapmeta turns snapcraft.yaml into the meta/snap.yaml that snapd
// reads, so that a snap packed without snapcraft has no metadata of its own.
//
//	snapmeta VERSION < snapcraft.yaml > snap.yaml
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"gopkg.in/yaml.v3"
)

// metadata means the same in both files.
type metadata struct {
	Name, Title, Summary, Description, License string
	Base, Grade, Confinement                   string
	Apps, Plugs, Slots                         map[string]map[string]any
}

type snapcraftYAML struct {
	metadata `yaml:",inline"`
	// These say how to build, and snapd has no use for them.
	AdoptInfo string `yaml:"adopt-info"`
	Platforms map[string]any
	Parts     map[string]any
}

type snapYAML struct {
	metadata      `yaml:",inline"`
	Version       string
	Architectures []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: snapmeta VERSION < snapcraft.yaml > snap.yaml")
	}
	if err := derive(os.Stdout, os.Stdin, os.Args[1], runtime.GOARCH); err != nil {
		log.Fatal(err)
	}
}

func derive(w io.Writer, r io.Reader, version, arch string) error {
	var recipe snapcraftYAML
	decoder := yaml.NewDecoder(r)
	// A key that is new here must not be left out of the snap in silence.
	decoder.KnownFields(true)
	if err := decoder.Decode(&recipe); err != nil {
		return fmt.Errorf("cannot read snapcraft.yaml: %w", err)
	}
	if _, ok := recipe.Platforms[arch]; !ok {
		return fmt.Errorf("snapcraft.yaml has no platform %s", arch)
	}
	encoder := yaml.NewEncoder(w)
	if err := encoder.Encode(snapYAML{recipe.metadata, version, []string{arch}}); err != nil {
		return err
	}
	return encoder.Close()
}
