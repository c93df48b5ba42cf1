package value_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A vector is one line of a file of cases, keyed by column.
type vector map[string]string

// parsed is what a parser made of a vector. A nil wire or parts is not compared.
type parsed struct {
	canonical   string
	wire, parts any
}

var errNoParser = errors.New("the sandbox has no parser of this kind")

func runVectors(t *testing.T, file string, parse func(v vector) (parsed, error)) {
	dir := os.Getenv("BUNDLER_VECTORS")
	if dir == "" {
		t.Skip("BUNDLER_VECTORS is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		v := vector{}
		for i, cell := range strings.Split(line, "\t") {
			v[columns[i]] = cell
		}
		if got, err := parse(v); !errors.Is(err, errNoParser) {
			t.Run(v["kind"]+" "+v["input"], func(t *testing.T) { v.check(t, got, err) })
		}
	}
}

func (v vector) check(t *testing.T, got parsed, err error) {
	if (err == nil) != (v["valid"] == "true") {
		t.Fatalf("got %q and error %v, but valid is %s", got.canonical, err, v["valid"])
	}
	if err != nil {
		return
	}
	if got.canonical != v["canonical"] {
		t.Errorf("got %q, want %q", got.canonical, v["canonical"])
	}
	for column, actual := range map[string]any{"wire": got.wire, "parts": got.parts} {
		if actual == nil || v[column] == "" {
			continue
		}
		encoded, err := json.Marshal(actual)
		var have, want any
		if err := errors.Join(err, json.Unmarshal(encoded, &have), json.Unmarshal([]byte(v[column]), &want)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, have); diff != "" {
			t.Errorf("%s (-want +got):\n%s", column, diff)
		}
	}
}

func TestBaseVectors(t *testing.T) {
	runVectors(t, "bases.tsv", func(v vector) (parsed, error) {
		parse := value.ParseBase
		if v["kind"] == "series" {
			parse = value.SeriesBase
		}
		b, err := parse(v["input"])
		if err == nil && v["kind"] == "series" && b.Series() != v["input"] {
			err = fmt.Errorf("its series is %q", b.Series())
		}
		return parsed{canonical: b.String(), wire: map[string]string{"name": b.OS, "channel": b.Channel()}}, err
	})
}

func TestChannelVectors(t *testing.T) {
	type wire struct {
		Track  string `json:"track,omitempty"`
		Risk   string `json:"risk"`
		Branch string `json:"branch,omitempty"`
	}
	runVectors(t, "channels.tsv", func(v vector) (parsed, error) {
		c, err := value.ParseChannel(v["input"])
		return parsed{canonical: c.String(), wire: wire(c)}, err
	})
}

func TestCharmURLVectors(t *testing.T) {
	runVectors(t, "charm-urls.tsv", func(v vector) (parsed, error) {
		u, err := value.ParseCharmURL(v["input"])
		parts := map[string]any{"schema": u.Schema, "architecture": u.Architecture, "series": u.Series, "name": u.Name, "revision": u.Revision}
		return parsed{canonical: u.String(), parts: parts}, err
	})
}

func TestConstraintVectors(t *testing.T) {
	runVectors(t, "constraints.tsv", func(v vector) (parsed, error) {
		c, err := value.ParseConstraints(v["input"])
		return parsed{canonical: c.String(), wire: c}, err
	})
}

func TestOfferURLVectors(t *testing.T) {
	runVectors(t, "offer-urls.tsv", func(v vector) (parsed, error) {
		u, err := value.ParseOfferURL(v["input"])
		parts := map[string]string{"controller": u.Controller, "user": u.User, "model": u.Model, "offer": u.Offer, "endpoint": u.Endpoint}
		return parsed{canonical: u.String(), parts: parts}, err
	})
}

func TestStorageVectors(t *testing.T) {
	runVectors(t, "storage.tsv", func(v vector) (parsed, error) {
		s, err := value.ParseStorage(v["input"])
		return parsed{canonical: s.String(), wire: s}, err
	})
}

func TestVersionVectors(t *testing.T) {
	runVectors(t, "versions.tsv", func(v vector) (parsed, error) {
		parse := value.ParseVersion
		switch v["kind"] {
		case "loose":
			parse = value.ParseLooseVersion
		case "compare":
			left, right, _ := strings.Cut(v["input"], " ")
			a, errA := parse(left)
			b, errB := parse(right)
			return parsed{canonical: []string{"<", "=", ">"}[a.Compare(b)+1]}, errors.Join(errA, errB)
		}
		n, err := parse(v["input"])
		parts := map[string]any{"major": n.Major, "minor": n.Minor, "tag": n.Tag, "patch": n.Patch, "build": n.Build}
		return parsed{canonical: n.String(), parts: parts}, err
	})
}

func TestNameVectors(t *testing.T) {
	tagged := map[string]value.Kind{
		"application": value.ApplicationKind, "unit": value.UnitKind, "machine": value.MachineKind,
		"model-uuid": value.ModelKind, "user": value.UserKind, "space": value.SpaceKind,
		"storage": value.StorageKind, "filesystem": value.FilesystemKind,
	}
	plain := map[string]func(string) bool{
		"model": value.IsModelName, "offer": value.IsName, "storage-name": value.IsName, "endpoint": value.IsEndpoint,
		"relation-end": func(s string) bool {
			_, _, err := value.SplitEndpoint(s)
			return err == nil
		},
	}
	runVectors(t, "names.tsv", func(v vector) (parsed, error) {
		name := v["input"]
		if kind, ok := tagged[v["kind"]]; ok {
			// A name is valid if it comes back from its tag.
			id, err := kind.ID(kind.Tag(name))
			if err == nil && id != strings.TrimSuffix(name, "@local") {
				err = fmt.Errorf("it came back as %q", id)
			}
			return parsed{canonical: id, wire: kind.Tag(name)}, err
		}
		switch valid := plain[v["kind"]]; {
		case valid == nil:
			return parsed{}, errNoParser
		case !valid(name):
			return parsed{}, errors.New("not valid")
		}
		return parsed{canonical: name}, nil
	})
}
