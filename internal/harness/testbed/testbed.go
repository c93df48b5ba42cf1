// Package testbed drives the sandbox and the stand-in for juju, for the end-to-end
// tests and the benchmarks. Both are separate programs, which "make tools" builds.
package testbed

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	// ToolsVariable names the directory that holds the sandbox and juju programs.
	ToolsVariable = "BUNDLER_TOOLS"
	// JujuVariable overrides the Release.
	JujuVariable = "BUNDLER_JUJU"
	// SchemasVariable names the directory of Juju's API schemas. A server inherits it,
	// and then checks every request and reply.
	SchemasVariable = "BUNDLER_SCHEMAS"
)

// Release returns that of the Juju on which tests run, unless they name another.
func Release() string { return cmp.Or(os.Getenv(JujuVariable), "3.6") }

// IsJuju4 reports whether that release is of Juju 4.
func IsJuju4() bool { return strings.HasPrefix(Release(), "4.") }

// ErrNoTools means that nobody has asked for a sandbox.
var ErrNoTools = errors.New(`this needs the sandbox: run "make test", or set ` + ToolsVariable)

// Server is a running sandbox. It ends with this process, however that ends.
type Server struct {
	tools, dir string
	process    *exec.Cmd
	lifeline   io.Closer
}

// Start runs a sandbox that imitates a release of Juju, and returns once it is ready.
func Start(release string) (*Server, error) {
	if os.Getenv(ToolsVariable) == "" {
		return nil, ErrNoTools
	}
	tools, err := filepath.Abs(os.Getenv(ToolsVariable))
	if err != nil {
		return nil, err
	}
	s := &Server{tools: tools}
	if s.dir, err = os.MkdirTemp("", "testbed"); err != nil {
		return nil, err
	}
	if err := s.serve(release); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the sandbox: %w", err), os.RemoveAll(s.dir))
	}
	return s, nil
}

func (s *Server) serve(release string) (err error) {
	s.process = exec.Command(s.Tool("sandbox"), "serve", s.dir, "--juju", release, "--until-stdin-closes")
	s.process.Stderr = os.Stderr
	if s.lifeline, err = s.process.StdinPipe(); err != nil {
		return err
	}
	stdout, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if lines.Text() == "ready" {
			return nil
		}
	}
	return errors.Join(errors.New("it ended before it was ready"), s.process.Wait())
}

// Tool returns the path of the sandbox or the juju program.
func (s *Server) Tool(name string) string {
	return filepath.Join(s.tools, name)
}

// Stop ends the sandbox, and removes its files.
func (s *Server) Stop() error {
	return errors.Join(s.lifeline.Close(), s.process.Wait(), os.RemoveAll(s.dir))
}

// Session is a client store, a link and a Charmhub of one's own, with one model.
type Session struct {
	Model string
	// Dir is the working directory of commands, and their home.
	Dir string
	// Env is all the environment that commands get, so that none of them can find
	// the user's own Juju data or proxy.
	Env []string

	server *Server
	// modelFlags is empty if Facts reads the current model.
	modelFlags []string
}

// Open starts a session that keeps its files in dir.
func (s *Server) Open(dir string) (*Session, error) {
	store := filepath.Join(dir, ".juju")
	session := &Session{Dir: dir, server: s, Env: []string{
		"JUJU_DATA=" + store,
		"HOME=" + dir,
		"TMPDIR=" + dir,
		"PATH=" + s.tools + string(os.PathListSeparator) + os.Getenv("PATH"),
	}}
	model, err := session.Run("sandbox", "open", s.dir, store)
	if err != nil {
		return session, err
	}
	// No fetch may reach the real Charmhub.
	charmhub, err := session.Run("sandbox", "charmhub", "--url")
	session.Model, session.Env = strings.TrimSpace(model), append(session.Env, "CHARMHUB_URL="+strings.TrimSpace(charmhub))
	return session, err
}

// Close ends the session's link and simulation. It fails if any of the session's
// requests or replies broke Juju's schema, so no caller may drop its error.
func (s *Session) Close() error {
	_, err := s.Run("sandbox", "close")
	return err
}

// Command prepares a program to run in the session. As on the session's PATH, one
// in the tools directory comes first.
func (s *Session) Command(name string, args ...string) *exec.Cmd {
	if tool, err := exec.LookPath(s.server.Tool(name)); err == nil {
		name = tool
	}
	command := exec.Command(name, args...)
	command.Dir, command.Env = s.Dir, s.Env
	return command
}

// Run returns a program's standard output. Its error quotes both streams.
func (s *Session) Run(name string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	command := s.Command(name, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s%s", name, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}
