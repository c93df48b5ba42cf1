package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// site counts the round trips of an unchanged rerun of the example site's three models,
// beside those of each by itself. With -bundle, that is its OpenStack.
func (b *bench) site() (table, error) {
	files := []string{"openstack.yaml", "k8s.yaml", "cos.yaml"}
	runs := [][]string{files[:1], files[1:2], files[2:], files}
	var commands []func(model) (sample, error)
	for _, run := range runs {
		commands = append(commands, func(m model) (sample, error) { return b.slowSiteRerun(m, files, run) })
	}
	samples, err := b.inTurn(commands...)
	if err != nil {
		return nil, err
	}
	rows := table{{"Unchanged rerun of", "Time, in round trips", "Ratio to the first", "Calls", "Writes"}}
	for i, s := range samples {
		rows.add(strings.Join(runs[i], ", "), ratio(s.elapsed, b.rtt), ratio(s.elapsed, samples[0].elapsed), thousands(len(s.calls)), thousands(len(s.writes)))
	}
	return rows, nil
}

// slowSiteRerun deploys all the site's files, and then measures a deploy of some over the slow link.
func (b *bench) slowSiteRerun(m model, all, some []string) (sample, error) {
	if err := b.copySite(m.Dir); err != nil {
		return sample{}, err
	}
	if _, err := m.Run("bash", "make-models"); err != nil {
		return sample{}, err
	}
	if _, err := m.Run(m.plugin, deployOf(all)...); err != nil {
		return sample{}, fmt.Errorf("cannot deploy before the rerun: %w", err)
	}
	for _, name := range []string{"maas:openstack", "maas:k8s", "k8s:cos"} {
		if err := m.sandbox([]string{"pause", "-m", name}); err != nil {
			return sample{}, err
		}
	}
	if err := m.sandbox([]string{"link", "--delay", b.rtt.String()}); err != nil {
		return sample{}, err
	}
	return m.measure(deployOf(some)...)
}

func (b *bench) copySite(to string) error {
	if err := os.CopyFS(to, os.DirFS(b.example)); err != nil || b.bundle == "" {
		return err
	}
	openstack, err := os.ReadFile(b.bundle)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, "bundles", "openstack.yaml"), openstack, 0o600)
}

func deployOf(files []string) []string {
	args := []string{"deploy", "--format", "json"}
	for _, file := range files {
		args = append(args, "-f", file)
	}
	return args
}
