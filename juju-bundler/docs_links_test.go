package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```.*?^```")
	// localLink matches a link with no scheme, and captures its file and anchor.
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestDocLinksResolve(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		text, err := readProse(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			file, anchor, target := link[1], link[2], page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			targetText, err := readProse(target)
			if err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(targetText), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// readProse returns a page without its code blocks.
func readProse(page string) (string, error) {
	text, err := os.ReadFile(page)
	return codeBlock.ReplaceAllString(string(text), ""), err
}

// anchors returns the names by which links refer to a page's headings.
func anchors(text string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
