//go:build linux

package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const (
	// initVerb is how "lab run" starts the lab's first process. It is not for users.
	initVerb = "init"
	// labVariable is set in a lab, to the directory of its files.
	labVariable = "BUNDLER_LAB"

	labDir   = "/run/lab"
	imageDir = labDir + "/image"
	filesDir = labDir + "/files"

	bridge = "br0"
	// clientAddress is the bridge's own. The Charmhub stand-in and the agents' archive are served there.
	clientAddress = "10.36.0.1"
)

//go:embed files
var files embed.FS

// runInNamespaces runs the lab's first process, which dies with this one.
func runInNamespaces(command []string) error {
	if os.Geteuid() != 0 {
		return errors.New("cannot start: the lab needs root, to make its namespaces and to map its hosts' user IDs")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The death signal is tied to the thread that starts the process.
	runtime.LockOSThread()
	cmd := attached(self, append([]string{initVerb}, command...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		Pdeathsig:  syscall.SIGKILL,
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot make mount, network and process namespaces, which a container allows only if it is privileged: %w", err)
	}
	return cmd.Wait()
}

// startAndRun is the lab's first process. The programs and archives that it needs are beside it.
func startAndRun(command []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	kit := filepath.Dir(self)
	fmt.Fprintln(os.Stderr, "Starting the lab: bootstrapping a Juju controller, in namespaces with no uplink.")
	for _, step := range []struct {
		what string
		do   func() error
	}{
		{"mount the lab's files", mountFiles},
		{"set the environment", func() error { return setEnvironment(kit) }},
		{"make a network bridge", makeBridge},
		{"unpack the hosts' image", func() error { return unpackImage(filepath.Join(kit, "image.tar")) }},
		{"serve the agents", func() error { return serveAgents(filepath.Join(kit, "agents.tgz")) }},
		{"serve the charms", serveCharms},
		{"bootstrap", bootstrap},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("cannot %s: %w", step.what, err)
		}
	}
	return attached(command[0], command[1:]...).Run()
}

// mountFiles covers /run with a tmpfs, so that not even a mount point is left behind.
func mountFiles() error {
	if err := runQuietly(
		exec.Command("mount", "--no-mtab", "--make-rprivate", "/"),
		exec.Command("mount", "--no-mtab", "-t", "proc", "proc", "/proc"),
		exec.Command("mount", "--no-mtab", "-t", "tmpfs", "-o", "mode=755", "tmpfs", "/run"),
	); err != nil {
		return err
	}
	// The hosts read these files as other users.
	syscall.Umask(0o022)
	for _, dir := range []string{imageDir, hostsDir, addressesDir, labDir + "/home", labDir + "/tmp", labDir + "/juju"} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	return fs.WalkDir(files, "files", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Mkdir(filepath.Join(labDir, name), 0o755)
		}
		content, err := files.ReadFile(name)
		// Embedding loses the modes, and most of these are scripts.
		return errors.Join(err, os.WriteFile(filepath.Join(labDir, name), content, 0o755))
	})
}

// setEnvironment keeps the user's own Juju data and proxies out of reach.
func setEnvironment(kit string) error {
	bin := filepath.Dir(kit)
	path := []string{filesDir + "/client", kit, bin, filepath.Join(bin, "tools"), os.Getenv("PATH"), systemPath}
	env := map[string]string{
		labVariable: labDir,
		"JUJU_DATA": labDir + "/juju",
		"HOME":      labDir + "/home",
		"TMPDIR":    labDir + "/tmp",
		"PATH":      strings.Join(path, ":"),
		"TERM":      os.Getenv("TERM"),
	}
	os.Clearenv()
	for name, value := range env {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

func makeBridge() error {
	return runQuietly(
		exec.Command("ip", "link", "set", "lo", "up"),
		// Without an address of its own, a bridge takes the lowest of its ports', which changes as hosts come and go.
		exec.Command("ip", "link", "add", "name", bridge, "address", "02:00:00:00:00:01", "up", "type", "bridge"),
		exec.Command("ip", "address", "add", clientAddress+"/24", "dev", bridge),
	)
}

// unpackImage runs tar as a host's root, so that the files get the owners that hosts expect.
func unpackImage(archive string) error {
	image, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer image.Close()
	if err := os.Chown(imageDir, firstHostID, firstHostID); err != nil {
		return err
	}
	tar := exec.Command("tar", "--extract", "--numeric-owner", "--directory", imageDir)
	tar.Stdin, tar.SysProcAttr = image, asHostRoot(0)
	if err := runQuietly(tar); err != nil {
		return fmt.Errorf("it takes a user namespace and 1 GB of memory: %w", err)
	}
	return nil
}
