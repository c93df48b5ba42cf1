package cli

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"
	"github.com/juju/loggo"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func helpOf(t *testing.T, args ...string) string {
	t.Helper()
	// Juju expects to start logging once in a process.
	defer loggo.ResetWriters()
	var out bytes.Buffer
	if code := cmd.Main(newSuperCommand(), &cmd.Context{Stdout: &out, Stderr: &out}, append([]string{"help"}, args...)); code != 0 {
		t.Fatalf("help %v exits %d: %s", args, code, &out)
	}
	return strings.TrimSpace(out.String())
}

func TestCommandsPageIsTheHelp(t *testing.T) {
	const path = "../../docs/commands.md"
	page := "# Commands\n\nThis page is the output of `juju bundler help`. `go test ./internal/cli -update` rewrites it.\n"
	page += fmt.Sprintf("\n```text\n%s\n```\n", helpOf(t))
	for _, action := range actions() {
		info := action.info()
		page += fmt.Sprintf("\n## %s\n\n```text\n%s\n```\n", info.Name, helpOf(t, info.Name))
		if !strings.Contains(info.Examples, "bundler "+info.Name) {
			t.Errorf("the help of %s has no example", info.Name)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(path); err != nil || string(have) != page {
		t.Errorf("%s is out of date (%v); run: go test ./internal/cli -update", path, err)
	}
}

// commandLine matches a command line in a code block, up to any shell syntax.
var commandLine = regexp.MustCompile(`(?m)^ *(?:\$ )?juju[ -]bundler ((?:[^\n|<>#;\\]|\\\n)+)`)

// Most examples name files that are the reader's own, so they cannot be run.
func TestExamplesUseRealFlags(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range commandLine.FindAllStringSubmatch(string(text), -1) {
			super, f := newSuperCommand(), gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
			super.SetFlags(f)
			words := strings.Fields(strings.NewReplacer("\\\n", "", "'", "", `"`, "").Replace(match[1]))
			if err := super.Init(words); err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: juju bundler %s: %v", page, match[1], err)
			}
		}
	}
}
