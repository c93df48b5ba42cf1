package planfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
)

// Encode returns the file's text. Each change has a line of its own.
func (f File) Encode() ([]byte, error) {
	changes := f.Changes
	f.Changes = []Change{}
	head, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return nil, err
	}
	// The empty list of changes ends the text so far.
	text := bytes.NewBuffer(bytes.TrimSuffix(head, []byte("]\n}")))
	for i, c := range changes {
		line, err := json.Marshal(c)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text.WriteByte(',')
		}
		fmt.Fprintf(text, "\n    %s", line)
	}
	text.WriteString("\n  ]\n}\n")
	return text.Bytes(), nil
}

var errNotAPlan = errors.New("it is not a plan that --dry-run --out has saved")

// VersionOf returns the format of a plan file, or an error if data is not one.
func VersionOf(name string, data []byte) (int, error) {
	var header struct {
		Version int `json:"juju-bundler-plan"`
	}
	if err := yamltree.DecodeJSON(name, data, &header); err != nil {
		return 0, fmt.Errorf("it is damaged, or not a plan: %w", err)
	}
	if header.Version < 1 {
		return 0, errNotAPlan
	}
	return header.Version, nil
}

// Decode reads a plan file's text.
func Decode(name string, data []byte) (File, error) {
	version, err := VersionOf(name, data)
	if err != nil {
		return File{}, err
	}
	if version > Version {
		return File{}, fmt.Errorf("it has format %d, and this release reads up to %d; upgrade juju-bundler", version, Version)
	}
	var f File
	if err := yamltree.DecodeJSON(name, data, &f); err != nil {
		return File{}, fmt.Errorf("it is damaged: %w", err)
	}
	if err := f.validate(); err != nil {
		return File{}, fmt.Errorf("it is damaged: %w", err)
	}
	return f, nil
}

func (f File) validate() error {
	switch {
	case f.Command != Deploy && f.Command != Remove:
		return fmt.Errorf("its command is %q", f.Command)
	case f.Model.UUID == "":
		return errors.New("it names no model")
	case f.Salt == "" || f.Bundle == "":
		return errors.New("it has no checksum of its bundle")
	case f.Changes == nil:
		return errors.New("it has no list of changes")
	}
	total := 0
	for i, c := range f.Changes {
		if !c.Verb.Known() || c.Object.Kind == "" || c.Times < 0 || c.Times > maxEffects {
			return fmt.Errorf("change %d cannot be read", i+1)
		}
		total += max(c.Times, 1)
		if total > maxEffects {
			return fmt.Errorf("it has more than %d changes", maxEffects)
		}
	}
	return nil
}
