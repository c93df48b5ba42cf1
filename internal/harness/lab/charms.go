//go:build linux

package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

const (
	charmhubAddress = clientAddress + ":8080"
	// revisions is how many each charm has, from 1.
	revisions = 3
)

// serveCharms starts the Charmhub stand-in. Its charms differ only in their metadata.
func serveCharms() error {
	charms, err := filepath.Glob(filesDir + "/charms/metadata/*.yaml")
	if err != nil {
		return err
	}
	args := []string{charmhubAddress}
	for _, metadata := range charms {
		for revision := 1; revision <= revisions; revision++ {
			dir, err := writeCharm(metadata, revision)
			if err != nil {
				return err
			}
			args = append(args, dir)
		}
	}
	charmhub := exec.Command("charmhub", args...)
	charmhub.Stderr = os.Stderr
	return charmhub.Start()
}

// writeCharm lays out one revision as the stand-in wants it, and returns its directory.
func writeCharm(metadata string, revision int) (string, error) {
	dir := fmt.Sprintf("%s/charms/%s/%d", labDir, filepath.Base(metadata), revision)
	return dir, errors.Join(
		os.MkdirAll(dir+"/code", 0o755),
		os.Link(metadata, dir+"/metadata.yaml"),
		os.Link(filesDir+"/charms/config.yaml", dir+"/config.yaml"),
		os.Link(filesDir+"/charms/dispatch", dir+"/code/dispatch"),
		os.WriteFile(dir+"/code/build", []byte(strconv.Itoa(revision)), 0o644),
	)
}

// packControllerCharm returns the path of a charm that does nothing, in place of
// the one that bootstrap would get from Charmhub.
func packControllerCharm() (string, error) {
	file, err := os.Create(labDir + "/controller.charm")
	if err != nil {
		return "", err
	}
	archive := zip.NewWriter(file)
	return file.Name(), errors.Join(archive.AddFS(os.DirFS(filesDir+"/controller-charm")), archive.Close(), file.Close())
}
