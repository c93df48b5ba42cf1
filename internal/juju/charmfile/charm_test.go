package charmfile_test

import (
	"archive/zip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/juju-bundler/juju-bundler/internal/juju/charmfile"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

const metadata = "name: db\nsummary: s\ndescription: d\n"

// files maps a path to its text. A path that ends in * is executable, one that ends
// in / is a directory, and one that ends in @ is a symlink to the text.
type files map[string]string

// writeCharm adds to the smallest charm that can be uploaded.
func writeCharm(t *testing.T, extra files) string {
	t.Helper()
	all := files{"metadata.yaml": metadata, "dispatch": ""}
	maps.Copy(all, extra)
	return writeFiles(t, all)
}

func writeFiles(t *testing.T, all files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range all {
		path := filepath.Join(dir, strings.TrimRight(name, "*@"))
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		switch name[len(name)-1] {
		case '/':
			must(t, os.MkdirAll(path, 0o700))
		case '@':
			must(t, os.Symlink(text, path))
		case '*':
			must(t, os.WriteFile(path, []byte(text), 0o700))
		default:
			must(t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) *charmfile.Charm {
	t.Helper()
	c, err := charmfile.Read(path)
	must(t, err)
	return c
}

func archiveOf(t *testing.T, path string) *charmfile.Archive {
	t.Helper()
	archive, err := read(t, path).Archive()
	must(t, err)
	t.Cleanup(func() { must(t, archive.Close()) })
	return archive
}

func contentsOf(t *testing.T, entry *zip.File) string {
	t.Helper()
	r, err := entry.Open()
	must(t, err)
	defer r.Close()
	data, err := io.ReadAll(r)
	must(t, err)
	return string(data)
}

// listing has a line for each entry of a charm's archive.
func listing(t *testing.T, path string) string {
	t.Helper()
	var text strings.Builder
	for _, entry := range archiveOf(t, path).Entries {
		fmt.Fprintf(&text, "%s %s", entry.Mode(), entry.Name)
		if contents := contentsOf(t, entry); contents != "" && !strings.HasSuffix(entry.Name, ".yaml") {
			fmt.Fprintf(&text, " %q", contents)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func checkRefused(t *testing.T, path, want string) {
	t.Helper()
	c, err := charmfile.Read(path)
	if err == nil {
		_, err = c.Archive()
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestPackedNamesAndModes(t *testing.T) {
	dir := writeCharm(t, files{
		"metadata.yaml": metadata + "provides: {sql: x}\nstorage: {data: {type: block}}\ncontainers: {pg: {}}",
		"manifest.yaml": "bases: [{name: ubuntu, channel: '24.04'}]",
		"revision":      "7\n", "version": "v1\n", ".jujuignore": "*.pyc\n!/.tox",
		".git/HEAD": "", ".tox": "", "build/out": "", "empty/": "",
		"src/.svn": "", "src/a.pyc": "", "src/build/version": "kept", "src/hooks/install": "", "src/run*": "",
		"hooks/install": "", "hooks/start*": "", "hooks/stop@": "../src/run", "hooks/helper": "", "hooks/www-relation-joined": "",
		"hooks/sql-relation-joined": "", "hooks/data-storage-attached": "", "hooks/pg-pebble-ready": "",
	})
	const want = `-rw-r--r-- revision "7"
-rw-r--r-- version "v1\n"
drwxr-xr-x ./
-rw-r--r-- .tox
-rw-r--r-- dispatch
drwxr-xr-x empty/
drwxr-xr-x hooks/
-rwxr--r-- hooks/data-storage-attached
-rw-r--r-- hooks/helper
-rwxr--r-- hooks/install
-rwxr--r-- hooks/pg-pebble-ready
-rwxr--r-- hooks/sql-relation-joined
-rwxr-xr-x hooks/start
Lrwxrwxrwx hooks/stop "../src/run"
-rw-r--r-- hooks/www-relation-joined
-rw-r--r-- manifest.yaml
-rw-r--r-- metadata.yaml
drwxr-xr-x src/
drwxr-xr-x src/build/
-rw-r--r-- src/build/version "kept"
drwxr-xr-x src/hooks/
-rw-r--r-- src/hooks/install
-rwxr-xr-x src/run
`
	link := filepath.Join(writeFiles(t, files{"link@": dir}), "link")
	for _, path := range []string{dir, link} {
		if diff := cmp.Diff(want, listing(t, path)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}

var everyFile = files{
	"metadata.yaml":    metadata + "provides:\n  sql: x\n",
	"config.yaml":      "options:\n  port:\n    type: int\n",
	"manifest.yaml":    "bases:\n- name: ubuntu\n  channel: '24.04'\n",
	"lxd-profile.yaml": "config:\n  boot.autostart: 'true'\n",
	"revision":         "3\n",
	".jujuignore":      "password\n*.key\n",
	"password":         "",
	"tls.key":          "",
}

func checkSameCharm(t *testing.T, wantPath, gotPath string) {
	t.Helper()
	want, got := read(t, wantPath), read(t, gotPath)
	got.Path, got.IsDir = want.Path, want.IsDir
	if diff := cmp.Diff(want, got) + cmp.Diff(listing(t, wantPath), listing(t, gotPath)); diff != "" {
		t.Errorf("charm (-want +got):\n%s", diff)
	}
}

func TestArchiveReadsLikeItsDirectory(t *testing.T) {
	dir := writeCharm(t, everyFile)
	if c := read(t, dir); c.Revision != 3 || len(c.Config.Options) != 1 || len(c.Manifest.Bases) != 1 || c.Profile.Empty() {
		t.Fatalf("got %+v", c)
	}
	packed, err := io.ReadAll(archiveOf(t, dir))
	must(t, err)
	path := filepath.Join(writeFiles(t, files{"db.charm": string(packed)}), "db.charm")
	checkSameCharm(t, dir, path)
	if uploaded, err := io.ReadAll(archiveOf(t, path)); err != nil || string(uploaded) != string(packed) {
		t.Errorf("an archive is not uploaded as it is: %v", err)
	}
}

func TestFilesSavedOnWindowsReadAlike(t *testing.T) {
	for name, save := range map[string]func(string) (string, error){
		"CRLF":   func(text string) (string, error) { return strings.ReplaceAll(text, "\n", "\r\n"), nil },
		"BOM":    unicode.UTF8BOM.NewEncoder().String,
		"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
	} {
		t.Run(name, func(t *testing.T) {
			saved := files{}
			for file, text := range everyFile {
				var err error
				saved[file], err = save(text)
				must(t, err)
			}
			checkSameCharm(t, writeCharm(t, everyFile), writeCharm(t, saved))
		})
	}
}

func TestFaultyCharmsNameTheirFault(t *testing.T) {
	for want, extra := range map[string]files{
		"metadata.yaml: it has no summary":         {"metadata.yaml": "name: db"},
		"needs a manifest.yaml":                    {"metadata.yaml": metadata + "assumes: [juju]"},
		`config.yaml: it has no "options"`:         {"config.yaml": ""},
		"config.yaml is not a regular file":        {"config.yaml/": ""},
		"config.yaml is larger than 16 MiB":        {"config.yaml": strings.Repeat("#", 16<<20+1)},
		"manifest.yaml: line 1: expected a list":   {"manifest.yaml": "bases: x"},
		"lxd-profile.yaml: line 1: expected a map": {"lxd-profile.yaml": "config: x"},
		"revision: it does not hold a whole":       {"revision": "one"},
		".jujuignore: line 2:":                     {".jujuignore": "a\n[b"},
		"neither hooks nor a dispatch file":        {".jujuignore": "dispatch", "hooks/": ""},
		"symlink src/up leads out of the charm":    {"src/up@": "../../x"},
		"symlink root leads out of the charm":      {"root@": "/"},
	} {
		checkRefused(t, writeCharm(t, extra), want)
	}
	checkRefused(t, t.TempDir(), "it has no metadata.yaml")
	checkRefused(t, filepath.Join(writeFiles(t, files{"db.charm": "text"}), "db.charm"), "not a valid zip file")
}

func TestPackingLeavesNoFile(t *testing.T) {
	good, bad, scratch := writeCharm(t, nil), writeCharm(t, files{"root@": "/"}), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	archive, err := read(t, good).Archive()
	must(t, err)
	must(t, archive.Close())
	checkRefused(t, bad, "leads out")
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("got %v, %v; want no files", left, err)
	}
}

func TestUploadIsCheckedForJujuVersionAndLXDProfile(t *testing.T) {
	c := read(t, writeCharm(t, files{"metadata.yaml": metadata + "min-juju-version: 3.5.0", "lxd-profile.yaml": "config: {boot.a: b}"}))
	for _, check := range []struct {
		controller version.Number
		force      bool
		want       string
	}{
		{version.MustParse("3.5.0"), true, "<nil>"},
		{version.Zero, true, "<nil>"},
		{version.MustParse("3.4.9"), true, "charm db needs Juju 3.5.0 or later, and the controller runs 3.4.9"},
		{version.MustParse("3.5.0"), false, `invalid lxd-profile.yaml: contains config value "boot.a"`},
	} {
		if got := fmt.Sprint(c.CheckUpload(check.controller, check.force)); got != check.want {
			t.Errorf("on %s with force=%t: got %s, want %s", check.controller, check.force, got, check.want)
		}
	}
}
