package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// fetch times twenty charms over a slow link to Charmhub, beside the same one after another.
func (b *bench) fetch() (table, error) {
	slowFetch := func(flags ...string) func(model) (sample, error) {
		return func(m model) (sample, error) {
			if err := m.publishCharms(20, "", "--padding", "512K"); err != nil {
				return sample{}, err
			}
			if err := m.sandbox([]string{"charmhub", "--delay", b.rtt.String(), "--rate", "1M"}); err != nil {
				return sample{}, err
			}
			return m.measure(append([]string{"fetch", bundleFile, "--out", "offline"}, flags...)...)
		}
	}
	samples, err := b.inTurn(slowFetch(), slowFetch("--parallel", "1"))
	if err != nil {
		return nil, err
	}
	rows := table{{"Work", "Time", "At `--parallel 1`", "Ratio"}}
	rows.add("Fetch 20 charms", seconds(samples[0].elapsed), seconds(samples[1].elapsed), ratio(samples[1].elapsed, samples[0].elapsed))
	return rows, nil
}

// resource measures the memory that it takes to fetch a resource and to upload it, at two sizes.
func (b *bench) resource() (table, error) {
	rows := table{{"Memory, for a resource of", "`fetch`", "`deploy`, which uploads it"}}
	for _, size := range []struct{ flag, label string }{{"2M", "2 MiB"}, {"2G", "2 GiB"}} {
		err := b.inNewModel(func(m model) error {
			if err := m.publishCharms(1, "resources: {blob: {type: file, filename: blob.img}}", "--resource-size", "blob="+size.flag); err != nil {
				return err
			}
			fetched, err := m.measure("fetch", bundleFile, "--out", "offline")
			if err != nil {
				return err
			}
			deployed, err := m.measure("deploy", bundleFile, "--overlay", "offline/overlay.yaml")
			rows.add(size.label, mebibytes(fetched.peak), mebibytes(deployed.peak))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// publishCharms publishes some charms, with more metadata and flags, and writes a bundle of them.
func (m model) publishCharms(count int, metadata string, flags ...string) error {
	var bundle strings.Builder
	bundle.WriteString("default-base: ubuntu@24.04\napplications:\n")
	for i := range count {
		name := fmt.Sprintf("charm%d", i)
		fmt.Fprintf(&bundle, "  %s: {charm: %[1]s, num_units: 1}\n", name)
		text := fmt.Appendf(nil, "name: %s\nsummary: s\ndescription: d\n%s\n", name, metadata)
		if err := os.WriteFile(filepath.Join(m.Dir, "metadata.yaml"), text, 0o600); err != nil {
			return err
		}
		if err := m.sandbox(append([]string{"publish-charm", "."}, flags...)); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(m.Dir, bundleFile), []byte(bundle.String()), 0o600)
}
