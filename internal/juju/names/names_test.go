package names_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// kind is the functions for one kind of name. Some kinds lack some of them.
type kind struct {
	isValid  func(string) bool
	tag      func(string) string
	parseTag func(string) (string, error)
}

var kinds = map[string]kind{
	"application":  {names.IsValidApplication, names.ApplicationTag, names.ParseApplicationTag},
	"unit":         {names.IsValidUnit, names.UnitTag, names.ParseUnitTag},
	"machine":      {names.IsValidMachine, names.MachineTag, nil},
	"model-uuid":   {names.IsValidUUID, names.ModelTag, names.ParseModelTag},
	"controller":   {isValid: names.IsValidUUID},
	"user":         {names.IsValidUser, names.UserTag, nil},
	"storage":      {names.IsValidStorage, tagAs("storage"), names.ParseStorageTag},
	"filesystem":   {nil, tagAs("filesystem"), names.ParseFilesystemTag},
	"volume":       {nil, tagAs("volume"), names.ParseVolumeTag},
	"model":        {isValid: names.IsValidModelName},
	"offer":        {isValid: names.IsValidApplication},
	"storage-name": {isValid: names.IsValidApplication},
	"space":        {isValid: names.IsValidSpace},
	"endpoint":     {isValid: names.IsValidEndpoint},
	"relation-end": {isValid: func(end string) bool {
		application, endpoint, named := strings.Cut(end, ":")
		return names.IsValidApplication(application) && (!named || names.IsValidEndpoint(endpoint))
	}},
}

// tagAs makes the tags that only a controller has a use for making.
func tagAs(kind string) func(string) string {
	return func(id string) string { return kind + "-" + strings.ReplaceAll(id, "/", "-") }
}

func TestNamesParseAsTheVectorsSay(t *testing.T) {
	for _, row := range vectortest.Read(t, "names.tsv") {
		k, known := kinds[row["kind"]]
		// Package secrets checks its own rows.
		if !known && row["kind"] != "secret" {
			t.Errorf("unknown kind %q", row["kind"])
		}
		if k.isValid != nil && k.isValid(row["input"]) != row.Valid() {
			t.Errorf("%s %q: want valid=%t", row["kind"], row["input"], row.Valid())
		}
		if k.tag == nil {
			continue
		}
		tag := k.tag(row["input"])
		if row.Valid() {
			row.CheckJSON(t, "wire", tag)
		}
		if k.parseTag == nil {
			continue
		}
		if id, err := k.parseTag(tag); row.Parsed(t, err) {
			row.Check(t, "canonical", id)
		}
	}
}

func TestTagGivesAnIDOnlyOfItsOwnKind(t *testing.T) {
	for _, test := range []struct{ kind, tag, want string }{
		{"unit", "unit-my-db-0", "my-db/0"},
		{"unit", "unit-db/0", ""},
		{"unit", "application-db-0", ""},
		{"application", "db", ""},
		{"storage", "storage-osd-devices-3", "osd-devices/3"},
		{"volume", "volume-4", "4"},
		{"volume", "volume-0-2", "0/2"},
		{"filesystem", "filesystem-0-lxd-1-2", "0/lxd/1/2"},
		{"filesystem", "filesystem-my-db-0-4", "my-db/0/4"},
		{"filesystem", "filesystem-db-4", ""},
	} {
		if got, err := kinds[test.kind].parseTag(test.tag); got != test.want || (err == nil) != (test.want != "") {
			t.Errorf("%+v: got %q and error %v", test, got, err)
		}
	}
}

func TestUserIsLocalUnlessOfAnotherDomain(t *testing.T) {
	for name, want := range map[string]bool{"ann": true, "ann@local": true, "ann@external": false} {
		if got := names.IsLocalUser(name); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}

func TestAnyTagReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		name := "unit" + strings.Repeat(fmt.Sprintf("-%dx", r.IntN(20)), r.IntN(3))
		unit := fmt.Sprintf("%s/%d", name, r.IntN(200))
		machine := fmt.Sprint(r.IntN(200)) + strings.Repeat(fmt.Sprintf("/lxd/%d", r.IntN(20)), r.IntN(3))
		uuid := fmt.Sprintf("%08x-0000-4000-8000-%012x", r.Uint32(), r.Uint32())
		for kind, id := range map[string]string{
			"application": name, "unit": unit, "model-uuid": uuid,
			"storage": unit, "filesystem": unit + "/1", "volume": machine + "/1",
		} {
			k := kinds[kind]
			if again, err := k.parseTag(k.tag(id)); err != nil || again != id {
				t.Fatalf("%s %q is read back as %q, with error %v", kind, id, again, err)
			}
		}
	}
}

func FuzzTags(f *testing.F) {
	for _, seed := range []string{"my-db/0", "0/lxd/1", "ann@local", "unit-my-db-0", "machine-0-lxd-1", "volume-db-0-4", "user-ann@external"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, k := range kinds {
			if k.parseTag == nil {
				continue
			}
			if id, err := k.parseTag(text); err == nil && k.tag(id) != text {
				t.Errorf("%q is read as %s %q, whose tag is %q", text, name, id, k.tag(id))
			}
			if k.isValid == nil || !k.isValid(text) {
				continue
			}
			if id, err := k.parseTag(k.tag(text)); err != nil || id != text {
				t.Errorf("%s %q is read back as %q, with error %v", name, text, id, err)
			}
		}
	})
}
