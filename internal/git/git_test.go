package git

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// upstream returns a directory with the repository "src", whose first commit has the tag v1, and its second v2.
func upstream(t *testing.T) (dir string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir = t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("no_proxy", "127.0.0.1")
	shell(t, dir, `git config --global user.name test; git config --global user.email test@example.com
		git init src; cd src
		for v in v1 v2; do echo $v > mark; git add mark; git commit -m $v; git tag $v; done`)
	return dir
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestAPasswordIsUsedAndNotStored(t *testing.T) {
	dir := upstream(t)
	shell(t, dir, "git -C src update-server-info")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(filepath.Join(dir, "src", ".git"))).ServeHTTP(w, r)
	}))
	defer server.Close()
	c, source := Checkout(filepath.Join(dir, "c")), Source{URL: strings.Replace(server.URL, "//", "//me:hunter2@", 1) + "/", Revision: "v1"}
	if err := c.Clone(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	wantState(t, c, source, State{SameOrigin: true, AtSource: true})
	err := filepath.WalkDir(string(c), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("hunter2")) {
			t.Errorf("%s has the password", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// juju-deployer's clones are shallow.
func TestAShallowCloneAtATagIsCleanAndCanMoveBack(t *testing.T) {
	dir := upstream(t)
	first := shell(t, dir, `git clone -q --depth 1 --branch v2 "file://$PWD/src" c 2>/dev/null; git -C src rev-parse v1`)
	c, source := Checkout(filepath.Join(dir, "c")), Source{URL: "file://" + dir + "/src", Revision: first[:10]}
	wantState(t, c, Source{URL: source.URL, Branch: "v2"}, State{SameOrigin: true, AtSource: true})
	if err := c.Fetch(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	wantState(t, c, source, State{SameOrigin: true})
	if moved, err := c.Move(t.Context(), source); !moved || err != nil || shell(t, dir, "cat c/mark") != "v1" {
		t.Errorf("moved: %v (%v)", moved, err)
	}
}

func TestTheRepositorysTagsCountAndTheOperatorsAreKept(t *testing.T) {
	dir := upstream(t)
	c, source := Checkout(filepath.Join(dir, "c")), Source{URL: filepath.Join(dir, "src")}
	if err := c.Clone(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	shell(t, dir, "cd c; echo mine > mark; git commit -am mine; git tag v3")
	wantState(t, c, source, State{SameOrigin: true, Changed: true, AtSource: true})

	shell(t, dir, "git -C c checkout v2; cd src; echo theirs > mark; git commit -am theirs; git tag v3; git tag -d v1")
	source.Revision = "v3"
	if err := c.Fetch(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	_, err := c.Move(t.Context(), source)
	if got := shell(t, dir, "cat c/mark; git -C c show v3:mark"); got != "theirs\nmine" {
		t.Errorf("the checkout, and then the tag, have %q (%v)", got, err)
	}
	if _, err := c.Move(t.Context(), Source{Revision: "v1"}); err == nil {
		t.Error("it moved to a tag that the repository has deleted")
	}
}

func wantState(t *testing.T, c Checkout, source Source, want State) {
	t.Helper()
	if state, err := c.Compare(t.Context(), source); err != nil || state != want {
		t.Errorf("the checkout is %+v (%v), want %+v", state, err, want)
	}
}
