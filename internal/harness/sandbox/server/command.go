package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/help"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// Request is a command line, with what the server needs to know of the process
// that was given it.
type Request struct {
	Args    []string
	WorkDir string
	// Store is the client store in use, and Session and Model are from it.
	Store   string
	Session string
	Model   string
}

// Response is what came of a Request.
type Response struct {
	Output string
	// Store, if not nil, is for the caller to write.
	Store *store.Contents
	Error string
	// Misused says that the error is in the command line.
	Misused bool
}

// A command declares its flags, and returns what to do once they are parsed.
// It is described in package help.
type command struct {
	name             string
	minArgs, maxArgs int
	declare          func(flags *gnuflag.FlagSet) action
}

type action func(ctx context.Context, c *call) error

// A call is one run of a command.
type call struct {
	server  *Server
	session *session
	request Request
	flags   *gnuflag.FlagSet
	args    []string

	output strings.Builder
	store  *store.Contents
}

const unlimited = 1 << 30

func commands() []command {
	return slices.Concat(
		sessionCommands(), charmhubCommands(), modelCommands(), annotationCommands(), agentCommands(), errorCommands(),
		linkCommands(), routeCommands(), loginCommands(),
	)
}

// Knows reports whether a server runs the named command.
func Knows(name string) bool {
	_, ok := lookUp(name)
	return ok
}

func lookUp(name string) (command, bool) {
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd, true
		}
	}
	return command{}, false
}

func (s *Server) run(ctx context.Context, req Request) Response {
	c := &call{server: s, request: req}
	act, err := c.parse()
	if err != nil {
		return Response{Error: err.Error(), Misused: true}
	}
	if req.Args[0] != "open" {
		c.session, err = s.session(req.Session)
	}
	if err == nil {
		err = act(ctx, c)
	}
	if err != nil {
		return Response{Output: c.output.String(), Error: err.Error()}
	}
	return Response{Output: c.output.String(), Store: c.store}
}

func (c *call) parse() (action, error) {
	if len(c.request.Args) == 0 {
		return nil, errors.New("no command given")
	}
	cmd, ok := lookUp(c.request.Args[0])
	if !ok {
		return nil, fmt.Errorf("unknown command %q", c.request.Args[0])
	}
	c.flags = gnuflag.NewFlagSet(cmd.name, gnuflag.ContinueOnError)
	c.flags.SetOutput(io.Discard)
	// The library's own usage panics on a flag whose value is a function.
	c.flags.Usage = func() {}
	c.flags.StringVar(&c.request.Model, "m", c.request.Model, "")
	c.flags.StringVar(&c.request.Model, "model", c.request.Model, "")
	act := cmd.declare(c.flags)
	err := c.flags.Parse(true, c.request.Args[1:])
	if c.args = c.flags.Args(); err == nil && (len(c.args) < cmd.minArgs || len(c.args) > cmd.maxArgs) {
		err = errors.New("wrong number of arguments")
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n\n%s", err, help.Command(cmd.name))
	}
	return act, nil
}

// given reports whether a flag was on the command line.
func (c *call) given(name string) bool {
	found := false
	c.flags.Visit(func(f *gnuflag.Flag) { found = found || f.Name == name })
	return found
}

// path resolves a path as the caller would.
func (c *call) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.request.WorkDir, name)
}

func (c *call) println(value any) { fmt.Fprintln(&c.output, value) }

// onModel makes an action of one that needs the chosen model.
func onModel(act func(ctx context.Context, c *call, m *simulatedModel) error) action {
	return func(ctx context.Context, c *call) error {
		m, err := c.session.model(c.request.Model)
		if err != nil {
			return err
		}
		return act(ctx, c, m)
	}
}

// flagless is the declaration of a command that has no flags of its own.
func flagless(act action) func(*gnuflag.FlagSet) action {
	return func(*gnuflag.FlagSet) action { return act }
}

// flagFunc is a flag that hands each of its values to a function.
type flagFunc func(string) error

// Set implements gnuflag.Value.
func (f flagFunc) Set(value string) error { return f(value) }

// String implements gnuflag.Value.
func (flagFunc) String() string { return "" }

// parsed is a flag whose value is parsed into target.
func parsed[T any](target *T, parse func(string) (T, error)) flagFunc {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// optional is a flag whose target stays nil unless it is given.
func optional[T any](target **T, parse func(string) (T, error)) flagFunc {
	return func(text string) error {
		value, err := parse(text)
		*target = &value
		return err
	}
}

// repeated is a flag whose values are parsed and appended to target.
func repeated[T any](target *[]T, parse func(string) (T, error)) flagFunc {
	return func(text string) error {
		value, err := parse(text)
		*target = append(*target, value)
		return err
	}
}

// keyed is a flag whose values, KEY=VALUE, are parsed into target.
func keyed[T any](target map[string]T, parse func(string) (T, error)) flagFunc {
	return func(text string) (err error) {
		key, value, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("want KEY=VALUE")
		}
		target[key], err = parse(value)
		return err
	}
}

func verbatim(text string) (string, error) { return text, nil }

func commaSeparated(text string) ([]string, error) { return strings.Split(text, ","), nil }

// oneOf returns a parser that accepts only the given words.
func oneOf[T ~string](words ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if !slices.Contains(words, T(text)) {
			return "", fmt.Errorf("want one of %v", words)
		}
		return T(text), nil
	}
}

func natural(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return n, nil
}

// byteCount reads a number of bytes, which may end in K, M or G.
func byteCount(text string) (int64, error) {
	number, unit := text, int64(1)
	for suffix, size := range map[string]int64{"K": 1 << 10, "M": 1 << 20, "G": 1 << 30} {
		if rest, ok := strings.CutSuffix(text, suffix); ok {
			number, unit = rest, size
		}
	}
	n, err := strconv.ParseUint(number, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not a size such as 100, 256K or 2G", text)
	}
	return int64(n) * unit, nil
}
