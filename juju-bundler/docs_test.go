package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	// varying matches what differs from one run to the next.
	varying = regexp.MustCompile(`sandbox-\d+|in [\d.]+m?s\.`)
)

// showExit ends an example that fails on purpose, so that the page shows its exit code.
const showExit = `; echo "exit $?"`

// TestDocExamplesPrintAndExitAsShown runs each page's console blocks in order, as a user would in
// "make sandbox". In their output, a line of "..." stands for any lines. Every
// command must succeed, unless the example shows its exit code.
func TestDocExamplesPrintAndExitAsShown(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if blocks := consoleBlock.FindAllStringSubmatch(string(text), -1); len(blocks) > 0 {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				r := newRig(t, shopBundle).published()
				r.check(os.CopyFS(filepath.Join(r.Dir, "testdata"), os.DirFS("../testdata")))
				for _, id := range []string{"4", "7", "9"} {
					r.must("sandbox", "add-machine", "--id", id)
				}
				for _, block := range blocks {
					for _, example := range prompt.Split(block[1], -1)[1:] {
						r.runExample(example)
					}
				}
			})
		}
	}
}

func manualPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, "../README.md")
}

func (r *rig) runExample(example string) {
	command, want, _ := strings.Cut(strings.ReplaceAll(example, "\\\n", ""), "\n")
	r.must("sandbox", "settle")
	options := "set -o errexit -o pipefail; "
	if strings.HasSuffix(command, showExit) {
		options = "set -o pipefail; "
	}
	got := r.must("bash", "-c", "exec 2>&1; "+options+command) + "\n"
	pattern := regexp.QuoteMeta(varying.ReplaceAllString(strings.TrimSpace(want), "~") + "\n")
	pattern = strings.ReplaceAll(pattern, `\.\.\.`+"\n", "(?s:.*)")
	if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(varying.ReplaceAllString(got, "~")) {
		r.t.Errorf("$ %s\n%s\nbut the page says:\n%s", command, got, want)
	}
}
