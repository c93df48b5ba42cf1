package planfile

import (
	"encoding/hex"
	"fmt"
	"path/filepath"

	"golang.org/x/crypto/argon2"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/render"
)

// sealer hashes what a file must recognise and may not hold.
//
// A weak password could be guessed from an ordinary hash. So the hash is slow, and
// takes in the controller's UUID, which is not in the file: a reader who cannot reach
// the controller has nothing to try guesses against.
type sealer struct {
	salt []byte
	// sealed keeps the results, as a run compares several plans with one file.
	sealed map[approval.Effect]string
}

func newSealer(salt, controllerUUID string) *sealer {
	return &sealer{salt: []byte(salt + controllerUUID), sealed: map[approval.Effect]string{}}
}

// seal is Argon2id with 19 MiB and two passes. These numbers are part of the format.
func (s *sealer) seal(data []byte) string {
	return hex.EncodeToString(argon2.IDKey(data, s.salt, 2, 19*1024, 1, 16))
}

// sealEffect takes in what the value is for, so that equal secrets have different seals.
func (s *sealer) sealEffect(e approval.Effect) string {
	if s.sealed[e] == "" {
		s.sealed[e] = s.seal(fmt.Appendf(nil, "%q %q %q %q %q", e.Object.Kind, e.Object.ID(), e.Aspect, e.Name, e.Value.Reveal()))
	}
	return s.sealed[e]
}

// sealBundle covers what a bundle says, and not where its files are or how they are laid out.
func (s *sealer) sealBundle(b *bundle.Bundle) string {
	// What render warns of is no less part of its text.
	text, _ := render.Bundle(withoutDirectories(b), false)
	for name, override := range natural.All(b.Overrides) {
		text = fmt.Appendf(text, "%q %q\n", name, override.Content.Reveal())
	}
	return s.seal(text)
}

// withoutDirectories returns a bundle that reads the same in any checkout. The
// contents of local charms and resources are among a plan's changes.
func withoutDirectories(b *bundle.Bundle) *bundle.Bundle {
	portable := *b
	portable.Applications = map[string]*bundle.Application{}
	for name, original := range b.Applications {
		app := *original
		if app.Charm.Path != "" {
			app.Charm.Path = "./" + filepath.Base(app.Charm.Path)
		}
		app.Resources = map[string]bundle.Resource{}
		for resourceName, resource := range original.Resources {
			resource.Path = ""
			app.Resources[resourceName] = resource
		}
		portable.Applications[name] = &app
	}
	return &portable
}
