package bundle_test

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/bundle/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/load/loadtest"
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
			if strings.HasSuffix(filepath.ToSlash(path), name) && strings.Contains(p.String(), fault) {
				return true
			}
		}
		return p.Severity != diag.Error || strings.Contains(p.Message, "old Charm Store")
	})
}

func TestCorpusLoadsOrNamesItsFault(t *testing.T) {
	for _, file := range bundletest.Corpus(t, "bundle", "k8s-bundle", "legacy-v4") {
		t.Run(file.Name, func(t *testing.T) {
			b, problems := load.Bundle(bundletest.Open(t, file.Path), load.Options{})
			bundletest.CheckProblems(t, unexplained(file.Path, problems))
			checkConsistent(t, b)
			if problems.Errors() == 0 {
				loadtest.CheckFixedPoint(t, b)
				loadtest.ReadAsJuju(t, loadtest.Render(t, b))
			}
		})
	}
}

// TestCorpusMergesAsInJuju tries each bundle alone, and under each overlay of
// its repository.
func TestCorpusMergesAsInJuju(t *testing.T) {
	overlays, compared := bundletest.Corpus(t, "overlay"), 0
	for _, file := range bundletest.Corpus(t, "bundle", "k8s-bundle") {
		sets := [][]string{{file.Path}}
		for _, overlay := range overlays {
			if overlay.Repo == file.Repo {
				sets = append(sets, []string{file.Path, overlay.Path})
			}
		}
		for _, paths := range sets {
			if compareWithJuju(t, paths) {
				compared++
			}
		}
	}
	t.Logf("compared %d merges", compared)
	if compared == 0 {
		t.Error("nothing was compared")
	}
}

// compareWithJuju reports whether both readers accept the files.
func compareWithJuju(t *testing.T, paths []string) bool {
	t.Helper()
	want, err := mergeAsJuju(paths)
	if err != nil {
		return false
	}
	opts := load.Options{Lenient: true}
	for _, path := range paths[1:] {
		opts.Overlays = append(opts.Overlays, bundletest.Open(t, path))
	}
	b, problems := load.Bundle(bundletest.Open(t, paths[0]), opts)
	if problems.Errors() > 0 {
		if extra := unexplained(paths[0], problems); len(extra) > 0 {
			t.Errorf("only Juju accepts %v:\n%s", paths, extra)
		}
		return false
	}
	got := loadtest.ReadAsJuju(t, loadtest.Render(t, b))
	if diff := cmp.Diff(canonical(t, want), canonical(t, got), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%v (-Juju +ours):\n%s", paths, diff)
	}
	return true
}

func mergeAsJuju(paths []string) (*charm.BundleData, error) {
	var sources []charm.BundleDataSource
	for _, path := range paths {
		src, err := charm.LocalBundleDataSource(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, src)
	}
	data, err := charm.ReadAndMergeBundleData(sources...)
	if err != nil {
		return nil, err
	}
	// Verify leaves constraints to its caller.
	for _, machine := range data.Machines {
		if machine != nil {
			_, bad := constraints.Parse(machine.Constraints)
			err = errors.Join(err, bad)
		}
	}
	return data, errors.Join(err, loadtest.VerifyAsJuju(data))
}

// canonical removes the differences of spelling between equal bundles.
func canonical(t *testing.T, data *charm.BundleData) *charm.BundleData {
	t.Helper()
	data.Tags = nil
	canonicalBase(t, &data.DefaultBase, &data.Series)
	for id, machine := range data.Machines {
		if machine == nil {
			machine = &charm.MachineSpec{}
			data.Machines[id] = machine
		}
		canonicalBase(t, &machine.Base, &machine.Series)
		machine.Constraints = constraints.MustParse(machine.Constraints).String()
	}
	for _, app := range data.Applications {
		canonicalApplication(t, app)
	}
	return data
}

var directories = regexp.MustCompile(`^[./].*/`)

func canonicalApplication(t *testing.T, app *charm.ApplicationSpec) {
	t.Helper()
	app.Charm = strings.TrimPrefix(app.Charm, "ch:")
	app.Constraints = constraints.MustParse(app.Constraints).String()
	canonicalBase(t, &app.Base, &app.Series)
	if channel, err := charm.ParseChannelNormalize(app.Channel); err == nil {
		app.Channel = channel.String()
	}
	for name, directive := range app.Storage {
		parsed, err := storage.ParseConstraints(directive)
		if err == nil {
			app.Storage[name], err = storage.ToString(parsed)
		}
		if err != nil {
			t.Fatal(err)
		}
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
