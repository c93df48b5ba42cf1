//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"text/template"
)

const agentsAddress = clientAddress + ":8081"

// bootstrap has stock Juju make a controller, named lab, of a new host.
func bootstrap() error {
	address, err := host("controller").boot()
	if err != nil {
		return err
	}
	charm, err := packControllerCharm()
	if err != nil {
		return err
	}
	args := []string{"bootstrap", "manual/ubuntu@" + address, "lab", "--controller-charm-path", charm, "--config", "mongo-memory-profile=low"}
	for _, setting := range []string{
		"charmhub-url=http://" + charmhubAddress,
		"agent-metadata-url=http://" + agentsAddress,
		"image-metadata-url=http://" + agentsAddress + "/images",
		"container-image-metadata-url=http://" + agentsAddress + "/images",
		"enable-os-refresh-update=false",
		"enable-os-upgrade=false",
		"disable-telemetry=true",
	} {
		args = append(args, "--model-default", setting)
	}
	return runQuietly(exec.Command("juju", args...))
}

// agentArchive describes the archive of jujud and jujuc, for the simplestreams templates.
type agentArchive struct {
	Version, Arch string
	Size          int64
	SHA256        []byte
}

// serveAgents offers an archive of agents as Juju's public stream would.
func serveAgents(path string) error {
	archive, err := describeAgents(path)
	if err != nil {
		return err
	}
	streams, err := template.ParseFS(files, "files/streams/*")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /agents.tgz", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
	for _, stream := range streams.Templates() {
		mux.HandleFunc("GET /streams/v1/"+stream.Name(), func(w http.ResponseWriter, _ *http.Request) {
			_ = stream.Execute(w, archive) // A client that has gone needs no answer.
		})
	}
	listener, err := net.Listen("tcp", agentsAddress)
	if err != nil {
		return err
	}
	go func() { _ = http.Serve(listener, mux) }() // It serves until the lab ends.
	return nil
}

func describeAgents(path string) (agentArchive, error) {
	// The agents are built from the same source as the client.
	output, err := exec.Command("juju", "version").Output()
	if err != nil {
		return agentArchive{}, fmt.Errorf("juju version: %w", err)
	}
	version, _, _ := strings.Cut(string(output), "-")
	file, err := os.Open(path)
	if err != nil {
		return agentArchive{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return agentArchive{Version: version, Arch: runtime.GOARCH, Size: size, SHA256: hash.Sum(nil)}, err
}
