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

	"github.com/juju-bundler/juju-bundler/internal/filter"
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

// sectionFor returns a command's help, but only names the flags that an earlier section has explained.
func sectionFor(a action, explained map[listedFlag]bool) string {
	info := a.info()
	shared, own := filter.Split(listFlags(a), func(f listedFlag) bool { return explained[f] })
	for _, f := range own {
		explained[f] = true
	}
	usage := strings.TrimSpace(fmt.Sprintf("juju bundler %s [flags] %s", info.Name, info.Args))
	section := fmt.Sprintf("\n## %s\n\n%s\n\n```text\n%s\n%s%s```\n", info.Name, info.Purpose, usage, info.Doc, describeFlags(own))
	var names []string
	for _, f := range shared {
		names = append(names, "`--"+strings.Fields(f.spelling)[0]+"`")
	}
	if len(names) > 0 {
		section += "\nAs above: " + strings.Join(names, ", ") + ".\n"
	}
	return section
}

func TestCommandsPageIsTheHelp(t *testing.T) {
	const path = "../../docs/commands.md"
	page := "# Commands\n\nThis page is made from `juju bundler help COMMAND`, which has examples too.\n"
	explained := map[listedFlag]bool{}
	for _, action := range actions() {
		page += sectionFor(action, explained)
		if info := action.info(); !strings.Contains(info.Examples, "bundler "+info.Name) {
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
	examples := map[string]string{}
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		examples[page] = string(text)
	}
	for _, a := range actions() {
		examples["the help of "+a.info().Name] = a.info().Examples
	}
	for page, text := range examples {
		for _, match := range commandLine.FindAllStringSubmatch(text, -1) {
			if strings.Contains(match[1], "[flags]") {
				continue
			}
			super, f := newSuperCommand(), gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
			super.SetFlags(f)
			words := strings.Fields(strings.NewReplacer("\\\n", "", "'", "", `"`, "").Replace(match[1]))
			if err := super.Init(words); err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: juju bundler %s: %v", page, match[1], err)
			}
		}
	}
}
