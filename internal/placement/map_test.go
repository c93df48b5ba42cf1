package placement_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// parseMap gives every @FILE but @missing the same contents.
func parseMap(file string, lists ...string) (placement.Map, error) {
	m, problems, err := placement.ParseMap(lists, func(name string) ([]byte, error) {
		if name == "missing" {
			return nil, fs.ErrNotExist
		}
		return []byte(file), nil
	})
	return m, errors.Join(err, wording.Err(problems))
}

func TestEveryFormOfMapEntryParses(t *testing.T) {
	const file = "auto: yes\nexisting: false\n8: &ssd tag:ssd\n9: *ssd\n"
	m, err := parseMap(file, " 0 = 4 ,1=4/lxd/1,", "2=node-7,3=fd00::1,4=unit:db/3", "5=zone: az1,6=new,7=NEW", "Existing,@map.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range m.Entries {
		got = append(got, strings.Join([]string{e.At.String(), e.ID, string(e.By), e.Value}, " "))
	}
	want := []string{
		"--map-machines 0 id 4", "--map-machines 1 id 4/lxd/1", "--map-machines 2 name node-7", "--map-machines 3 name fd00::1",
		"--map-machines 4 unit: db/3", "--map-machines 5 zone: az1", "--map-machines 6 new new", "--map-machines 7 new new",
		"map.yaml:3 8 tag: ssd", "map.yaml:4 9 tag: ssd",
	}
	if !slices.Equal(got, want) || !m.Auto || !m.Existing {
		t.Errorf("got %q, auto=%t, existing=%t", got, m.Auto, m.Existing)
	}
}

func TestFaultyMapNamesItsMistake(t *testing.T) {
	for _, test := range []struct{ list, file, want string }{
		{list: "exisitng", want: `cannot read "exisitng"`},
		{list: "db=4", want: "left side"},
		{list: "0/lxd/0=4", want: "left side"},
		{list: "0=", want: "names no machine"},
		{list: "0=tag:", want: "names no machine"},
		{list: "0=unit:db", want: "such as unit:db/0"},
		{list: "0=maas:node 9", want: "such as maas:node-9"},
		{list: "x,y", want: `cannot read "y"`},
		{list: "@missing", want: "does not exist"},
		{"@m", "- 0=4", "m: expected a mapping"},
		{"@m", "", "m: expected a mapping"},
		{"@m", "0: [", "m:1: cannot parse YAML"},
		{"@m", "0: 4\n1:\u00a05\n2: 6", "m:2: the line contains a non-breaking space"},
		{"@m", "0: 4\n0: 5", `m:2: key "0" is written twice`},
		{"@m", "0: 4\n1:", "m:2: bundle machine 1 needs one target"},
		{"@m", "0: [4, 5]", "needs one target"},
		{"@m", "auto:", "m:1: auto must be true or false"},
		{"@m", "0: 4\n---\n1: 5", "m: expected one YAML document"},
	} {
		if _, err := parseMap(test.file, test.list); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q with file %q: got error %v, want %q", test.list, test.file, err, test.want)
		}
	}
}

// FuzzParseMap wants every entry to mean the same when it is printed and typed
// again, since errors offer entries to paste.
func FuzzParseMap(f *testing.F) {
	f.Add("0=4,1=node-7, 2=unit:db/0,existing,3=new", "")
	f.Add("auto,@file", "0: tag:ssd\n1: &a zone:az1\n2: *a\nexisting: true")
	f.Fuzz(func(t *testing.T, list, file string) {
		m, err := parseMap(file, list)
		if err != nil {
			return
		}
		for _, e := range m.Entries {
			if strings.Contains(e.Value, ",") {
				continue // Only a file can hold this.
			}
			again, err := parseMap("", e.String())
			if err != nil || len(again.Entries) != 1 {
				t.Fatalf("%q reads as %v, with error %v", e, again, err)
			}
			if e.At = again.Entries[0].At; again.Entries[0] != e {
				t.Errorf("%#v reads as %#v", e, again.Entries[0])
			}
		}
	})
}
