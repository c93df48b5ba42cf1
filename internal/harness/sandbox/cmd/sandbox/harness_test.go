package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/jujucli"
)

// bin holds links to the test binary, which is the sandbox or the stand-in juju
// according to the name that it is run by.
var bin string

// shared is the server of every test that does not need its own.
var shared struct {
	once   sync.Once
	server *server
	err    error
}

func TestMain(m *testing.M) {
	switch {
	case filepath.Base(os.Args[0]) == "juju":
		os.Exit(jujucli.Main(os.Args[1:]))
	case len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-"):
		main()
	}
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if bin, err = os.MkdirTemp("", "sandbox-test-"); err != nil {
		return err
	}
	err = errors.Join(os.Symlink(self, filepath.Join(bin, "juju")), os.Symlink(self, filepath.Join(bin, "sandbox")))
	if err == nil {
		m.Run()
	}
	if shared.server != nil {
		err = errors.Join(shared.server.stdin.Close(), shared.server.cmd.Wait())
	}
	return errors.Join(err, os.RemoveAll(bin))
}

type server struct {
	dir   string
	cmd   *exec.Cmd
	stdin io.Closer
}

func startServer(dir string, flags ...string) (*server, error) {
	cmd := exec.Command(filepath.Join(bin, "sandbox"), append([]string{"serve", dir, "--until-stdin-closes"}, flags...)...)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		return nil, fmt.Errorf("cannot start server: %w\n%s", cmd.Wait(), log)
	}
	return &server{dir: dir, cmd: cmd, stdin: stdin}, nil
}

// A shell runs command lines in a session and a directory of its own.
type shell struct {
	*testing.T
	dir   string
	store string
	model string
}

func newShell(t *testing.T, files map[string]string) *shell {
	t.Helper()
	t.Parallel()
	shared.once.Do(func() { shared.server, shared.err = startServer(filepath.Join(bin, "server")) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.server.newShell(t, files)
}

func (s *server) newShell(t *testing.T, files map[string]string) *shell {
	t.Helper()
	sh := &shell{T: t, dir: t.TempDir(), store: "store"}
	for name, content := range files {
		path := filepath.Join(sh.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	sh.model = sh.run("sandbox open " + s.dir + " store")
	t.Cleanup(func() { sh.run("sandbox close") })
	return sh
}

// try returns a command's output, with each run of white space made one space.
func (sh *shell) try(line string) (string, error) {
	args := strings.Fields(line)
	cmd := exec.Command(filepath.Join(bin, args[0]), args[1:]...)
	cmd.Dir = sh.dir
	cmd.Env = []string{"JUJU_DATA=" + filepath.Join(sh.dir, sh.store), "HOME=" + sh.dir, "GORACE=" + os.Getenv("GORACE")}
	output, err := cmd.CombinedOutput()
	return strings.Join(strings.Fields(string(output)), " "), err
}

// run runs commands that must succeed, and returns the last one's output.
func (sh *shell) run(lines ...string) (output string) {
	sh.Helper()
	for _, line := range lines {
		var err error
		if output, err = sh.try(line); err != nil {
			sh.Fatalf("%s: %v: %s", line, err, output)
		}
	}
	return output
}

// expect checks a command's output, once the model has settled.
func (sh *shell) expect(line string, wants ...string) {
	sh.Helper()
	output := sh.run("sandbox settle", line)
	for _, want := range wants {
		if !strings.Contains(output, want) {
			sh.Errorf("%s: want %q in: %s", line, want, output)
		}
	}
}

func (sh *shell) expectFailure(line, want string) {
	sh.Helper()
	if output, err := sh.try(line); err == nil || !strings.Contains(output, want) {
		sh.Errorf("%s: want a failure with %q, got %v: %s", line, want, err, output)
	}
}
