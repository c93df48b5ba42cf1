// Package site reads a site file, which holds what an operator would otherwise
// type each time. Its keys are the long flags, and "bundle".
package site

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// MaxFileSize is the size of a site file, in bytes.
const MaxFileSize = 8 << 20

const bundleKey = "bundle"

// refusedFlags give a consent or print secrets. That must be a choice made for
// one run, and seen by whoever starts it.
var refusedFlags = []string{"destroy-storage", "force", "no-prompt", "release-machines", "show-secrets"}

// File is a site file. Its paths have been made relative to the working directory.
type File struct {
	// Bundle stands for a command's BUNDLE argument. It may be empty.
	Bundle string
	// Settings are in the order written.
	Settings []Setting
}

// Setting is the value of one flag.
type Setting struct {
	// Flag is the flag's long name, with no dashes.
	Flag string
	At   diag.Pos
	// Values holds what would be typed after each use of the flag. It is empty if
	// the key has no value.
	Values []string
	// Single marks a scalar, as opposed to a list or a mapping.
	Single bool
}

// Read reads a site file, whose keys may be any of flags. Its error has a line
// for each problem.
func Read(path string, flags []string) (*File, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the site file: %w", err)
	}
	r := &reader{dir: filepath.Dir(path), flags: flags}
	file := &File{}
	for _, entry := range r.parse(path, data).Pairs() {
		if entry.Key == bundleKey {
			file.Bundle = r.bundle(entry)
		} else if r.checkKey(entry) {
			file.Settings = append(file.Settings, r.setting(entry))
		}
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return file, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := yamltree.ReadAll(file, MaxFileSize)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return data, errors.Join(err, file.Close())
}

// reader gathers the problems of one file. No message quotes a value, which may
// be a password.
type reader struct {
	dir      string
	flags    []string
	problems diag.List
}

// parse returns the file's one mapping, or nil.
func (r *reader) parse(path string, data []byte) *yamltree.Node {
	var parser yamltree.Parser
	documents, problem := parser.Parse(path, data, yamltree.Origin{})
	switch {
	case problem != nil:
		r.problems = append(r.problems, problem)
	case len(documents) == 0:
		// A file that lost its contents must not send a run to the current model.
		r.problems.Errorf(diag.Pos{File: path}, "the site file is empty").Hintf("write {} if it is meant to set nothing")
	case documents[0].Kind != yamltree.Mapping:
		r.problems.Errorf(documents[0].At, `a site file is a mapping with keys such as "model" and "bundle", not %s`, documents[0].Kind)
	case documents[0].Get("applications") != nil:
		r.problems.Errorf(documents[0].At, "this is a bundle or an overlay, not a site file").Hintf("give it as the argument, or with --overlay")
	case len(documents) > 1:
		r.problems.Errorf(documents[1].At, "a site file has one document, and a second one starts here")
	default:
		r.problems = append(r.problems, parser.DuplicateKeys(false)...)
		return documents[0]
	}
	return nil
}

// checkKey reports a key that a site file may not have.
func (r *reader) checkKey(entry yamltree.Entry) bool {
	if slices.Contains(refusedFlags, entry.Key) {
		r.problems.Errorf(entry.At, "%s is not allowed in a site file", entry.Key).Hintf("give --%s on the command line", entry.Key)
		return false
	}
	if slices.Contains(r.flags, entry.Key) {
		return true
	}
	problem := r.problems.Errorf(entry.At, "unknown key %.80q", entry.Key)
	problem.Hintf(`a key is "bundle", or a long flag without its dashes`)
	if meant, ok := diag.Nearest(fmt.Sprintf("%.80s", entry.Key), slices.Concat(r.flags, []string{bundleKey})); ok {
		problem.Hintf("did you mean %q?", meant)
	}
	return false
}
