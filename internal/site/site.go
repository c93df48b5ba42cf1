// Package site reads a site file, which holds what an operator would otherwise
// type each time. Its keys are the long flags, and "bundle".
package site

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// maxFileSize is the size of a site file, in bytes.
const maxFileSize = 8 << 20

const bundleKey = "bundle"

// refusedFlags give a consent or print secrets. That must be a choice made for
// one run, and seen by whoever starts it.
var refusedFlags = []string{"abandon", "destroy-storage", "force", "no-prompt", "release-machines", "show-secrets", "switch"}

// File is a site file. Its paths have been made relative to the working directory.
type File struct {
	// Bundle stands for a command's BUNDLE argument. It may be empty.
	Bundle string
	// Settings are in the order written.
	Settings []Setting
}

// Arguments returns the site's bundle as a command's arguments.
func (f *File) Arguments() []string {
	if f.Bundle == "" {
		return nil
	}
	return []string{f.Bundle}
}

// Value returns that of a flag which takes one, or "".
func (f *File) Value(flag string) string {
	for _, s := range f.Settings {
		if s.Flag == flag && len(s.Values) > 0 {
			return s.Values[0]
		}
	}
	return ""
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

// Read reads a site file, whose keys may be any of flags. The error is for a file
// that cannot be read. The File is also nil if any problem stops the run.
func Read(path string, flags []string) (*File, diag.List, error) {
	data, err := yamltree.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the site file: %w", err)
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
	if r.problems.Errors() > 0 {
		return nil, r.problems, nil
	}
	return file, r.problems, nil
}

// reader gathers the problems of one file. No reason holds a value, which may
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
		r.problems.Error(diag.Pos{File: path}, diag.EmptySiteFile{})
	case documents[0].Kind != yamltree.Mapping:
		r.problems.Error(documents[0].At, diag.SiteNotMapping{Got: documents[0].Kind.Shape()})
	case documents[0].Get("applications") != nil:
		r.problems.Error(documents[0].At, diag.SiteIsBundle{})
	case len(documents) > 1:
		r.problems.Error(documents[1].At, diag.SecondSiteDocument{})
	default:
		r.problems = append(r.problems, parser.DuplicateKeys(false)...)
		return documents[0]
	}
	return nil
}

// checkKey reports a key that a site file may not have.
func (r *reader) checkKey(entry yamltree.Entry) bool {
	if slices.Contains(refusedFlags, entry.Key) {
		r.problems.Error(entry.At, diag.SiteFlagRefused{Flag: entry.Key})
		return false
	}
	if slices.Contains(r.flags, entry.Key) {
		return true
	}
	nearest, _ := diag.Nearest(diag.Excerpt(entry.Key), slices.Concat(r.flags, []string{bundleKey}))
	r.problems.Error(entry.At, diag.UnknownSiteKey{Key: entry.Key, Nearest: nearest})
	return false
}
