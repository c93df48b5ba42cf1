package bundle_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// realFaults are the mistakes that files of the corpus have, by file name.
var realFaults = map[string]string{
	"vault.yml":                      "vault.yml:33: cannot parse YAML",
	"postgresql-bundle.yaml":         `unknown application key "config"`,
	"wordpress-multidoc/bundle.yaml": "has no endpoints",
	"magpie-lxc.yaml":                "no placement uses machine 0",
}

// unexplained returns the errors that are no known fault of the file.
func unexplained(path string, problems diag.List) diag.List {
	return slices.DeleteFunc(slices.Clone(problems), func(p *diag.Problem) bool {
		for name, fault := range realFaults {
			if strings.HasSuffix(filepath.ToSlash(path), name) && strings.Contains(wording.Of(p).String(), fault) {
				return true
			}
		}
		return p.Severity != diag.Error || strings.Contains(wording.Of(p).Message, "old Charm Store")
	})
}

func TestCorpusLoadsOrNamesItsFault(t *testing.T) {
	for _, file := range bundletest.Corpus(t, "bundle", "k8s-bundle", "legacy-v4") {
		t.Run(file.Name, func(t *testing.T) {
			b, _, problems := load.Bundle(bundletest.Open(t, file.Path), load.Options{})
			bundletest.CheckProblems(t, unexplained(file.Path, problems))
			checkConsistent(t, b)
			if problems.Errors() == 0 {
				loadtest.CheckFixedPoint(t, b)
				loadtest.MustReadPlain(t, loadtest.Render(t, b))
			}
		})
	}
}

// TestCorpusMergesByJujusRules tries each bundle alone, and under each overlay of
// its repository.
func TestCorpusMergesByJujusRules(t *testing.T) {
	overlays, compared := bundletest.Corpus(t, "overlay"), 0
	for _, file := range bundletest.Corpus(t, "bundle", "k8s-bundle") {
		sets := [][]string{{file.Path}}
		for _, overlay := range overlays {
			if overlay.Repo == file.Repo {
				sets = append(sets, []string{file.Path, overlay.Path})
			}
		}
		for _, paths := range sets {
			if compareWithPlain(t, paths) {
				compared++
			}
		}
	}
	t.Logf("compared %d merges", compared)
	if compared == 0 {
		t.Error("nothing was compared")
	}
}

// compareWithPlain reports whether both readers accept the files.
func compareWithPlain(t *testing.T, paths []string) bool {
	t.Helper()
	want, err := mergePlain(t, paths)
	if err != nil {
		return false
	}
	opts := load.Options{Lenient: true}
	for _, path := range paths[1:] {
		opts.Overlays = append(opts.Overlays, bundletest.Open(t, path))
	}
	b, _, problems := load.Bundle(bundletest.Open(t, paths[0]), opts)
	if problems.Errors() > 0 {
		if extra := unexplained(paths[0], problems); len(extra) > 0 {
			t.Errorf("refused %v, which Juju's rules allow:\n%s", paths, wording.Lines(extra))
		}
		return false
	}
	got := loadtest.MustReadPlain(t, loadtest.Render(t, b))
	if diff := cmp.Diff(canonical(t, want), canonical(t, got), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%v (-plain +ours):\n%s", paths, diff)
	}
	return true
}

func mergePlain(t *testing.T, paths []string) (*loadtest.Plain, error) {
	t.Helper()
	var texts []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	data, err := loadtest.ReadPlain(texts...)
	if err != nil {
		return nil, err
	}
	for _, app := range data.Applications {
		if app != nil {
			err = errors.Join(err, resolvePaths(app, filepath.Dir(paths[0])))
		}
	}
	// Verify leaves constraints to its caller.
	for _, machine := range data.Machines {
		_, bad := constraints.Parse(machine.Constraints)
		err = errors.Join(err, bad)
	}
	return data, errors.Join(err, data.Verify())
}

// resolvePaths looks only beside the bundle, since no overlay in the corpus names a file.
func resolvePaths(app *loadtest.PlainApplication, dir string) error {
	if strings.HasPrefix(app.Charm, ".") {
		app.Charm = filepath.Join(dir, app.Charm)
	}
	for name, value := range app.Options {
		scheme, file, _ := strings.Cut(fmt.Sprint(value), "://")
		if scheme != "include-file" && scheme != "include-base64" {
			continue
		}
		contents, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return err
		}
		app.Options[name] = string(contents)
		if scheme == "include-base64" {
			app.Options[name] = base64.StdEncoding.EncodeToString(contents)
		}
	}
	return nil
}

// canonical removes the differences of spelling between equal bundles.
func canonical(t *testing.T, data *loadtest.Plain) *loadtest.Plain {
	t.Helper()
	canonicalBase(t, &data.DefaultBase, &data.Series)
	for id, machine := range data.Machines {
		canonicalBase(t, &machine.Base, &machine.Series)
		machine.Constraints = constraints.MustParse(machine.Constraints).String()
		data.Machines[id] = machine
	}
	for _, app := range data.Applications {
		canonicalApplication(t, app)
	}
	return data
}

var directories = regexp.MustCompile(`^[./].*/`)

func canonicalApplication(t *testing.T, app *loadtest.PlainApplication) {
	t.Helper()
	app.Units, app.Scale = app.Units+app.Scale, 0
	app.Charm = strings.TrimPrefix(app.Charm, "ch:")
	app.Constraints = constraints.MustParse(app.Constraints).String()
	canonicalBase(t, &app.Base, &app.Series)
	if channel, err := charm.ParseChannelNormalize(app.Channel); err == nil {
		app.Channel = channel.String()
	}
	for name, directive := range app.Storage {
		parsed, err := storage.ParseDirective(directive)
		if err != nil {
			t.Fatal(err)
		}
		app.Storage[name] = parsed.String()
	}
	for name, resource := range app.Resources {
		if path, ok := resource.(string); ok {
			app.Resources[name] = directories.ReplaceAllString(path, "")
		}
	}
}

func canonicalBase(t *testing.T, text, series *string) {
	t.Helper()
	if *series != "" && *series != "kubernetes" {
		value, err := base.GetBaseFromSeries(*series)
		if err != nil {
			t.Fatal(err)
		}
		*text = value.String()
	}
	*text, *series = strings.TrimSuffix(*text, "/stable"), ""
}
