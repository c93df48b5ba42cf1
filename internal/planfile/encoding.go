package planfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
)

// several is the form of a file that has a plan for each site file of a command, in order.
type several struct {
	Version int    `json:"juju-bundler-plan"`
	Plans   []File `json:"plans"`
}

// Encode returns the text of a file that holds some plans.
func Encode(plans ...File) ([]byte, error) {
	if len(plans) == 1 {
		return plans[0].encode()
	}
	var texts [][]byte
	for _, f := range plans {
		text, err := f.encode()
		if err != nil {
			return nil, err
		}
		texts = append(texts, bytes.TrimSpace(text))
	}
	return fmt.Appendf(nil, "{\"juju-bundler-plan\": %d, \"plans\": [\n%s\n]}\n", severalVersion, bytes.Join(texts, []byte(",\n"))), nil
}

// encode gives each change a line of its own.
func (f File) encode() ([]byte, error) {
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

// Decode reads the plans in a file's text.
func Decode(name string, data []byte) ([]File, error) {
	version, err := VersionOf(name, data)
	if err != nil {
		return nil, err
	}
	var file several
	switch version {
	case Version:
		file.Plans = make([]File, 1)
		err = yamltree.DecodeJSON(name, data, &file.Plans[0])
	case severalVersion:
		err = yamltree.DecodeJSON(name, data, &file)
	default:
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d; upgrade juju-bundler", version, severalVersion)
	}
	if err == nil && len(file.Plans) == 0 {
		err = errors.New("it has no list of plans")
	}
	for _, f := range file.Plans {
		err = cmp.Or(err, f.validate())
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return file.Plans, nil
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
