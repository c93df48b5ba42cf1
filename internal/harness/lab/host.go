//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

const (
	hostsDir     = labDir + "/hosts"
	addressesDir = labDir + "/addresses"
	systemPath   = "/usr/sbin:/usr/bin:/sbin:/bin"

	// firstHostID is who a host's root really is. Juju's agents try to change the
	// kernel's settings, and as this user they cannot.
	firstHostID = 2_000_000_000
)

var (
	validHostname = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	hostEnv       = []string{"PATH=" + systemPath, "HOME=/root"}
)

// A host is a set of namespaces, with an overlay of the image as its root. Its value is its hostname.
type host string

func (h host) path(name string) string { return filepath.Join(hostsDir, string(h), name) }

// asHostRoot starts a process as the root of a new user namespace, and in these others.
func asHostRoot(namespaces uintptr) *syscall.SysProcAttr {
	ids := []syscall.SysProcIDMap{{ContainerID: 0, HostID: firstHostID, Size: 65536}}
	return &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | namespaces, Setsid: true,
		UidMappings: ids, GidMappings: ids, GidMappingsEnableSetgroups: true,
		Credential: &syscall.Credential{},
	}
}

// boot returns a new host's address, once it accepts SSH.
func (h host) boot() (address string, err error) {
	if !validHostname.MatchString(string(h)) {
		return "", fmt.Errorf("%q is not a hostname", h)
	}
	if err := h.mountRoot(); err != nil {
		return "", fmt.Errorf("cannot make the root filesystem of %s: %w", h, err)
	}
	number, err := claimAddress()
	if err != nil {
		return "", err
	}
	address = fmt.Sprintf("10.36.0.%d", number)
	if err := h.start(address, fmt.Sprintf("port%d", number)); err != nil {
		log, _ := os.ReadFile(h.path("boot.log")) // It may have failed before there was one.
		return "", fmt.Errorf("cannot boot %s: %w\n%s", h, err, log)
	}
	return address, nil
}

func (h host) mountRoot() error {
	err := os.Mkdir(h.path(""), 0o755)
	if errors.Is(err, fs.ErrExist) {
		return errors.New("the lab already has a host of that name")
	}
	for _, name := range []string{"changes", "work", "root"} {
		err = errors.Join(err, os.Mkdir(h.path(name), 0o755), os.Chown(h.path(name), firstHostID, firstHostID))
	}
	if err != nil {
		return err
	}
	layers := fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s", imageDir, h.path("changes"), h.path("work"))
	return runQuietly(exec.Command("mount", "--no-mtab", "-t", "overlay", "-o", layers, "overlay", h.path("root")))
}

// claimAddress returns the last number of an address that no host has had.
func claimAddress() (int, error) {
	for number := 10; number < 255; number++ {
		err := os.Mkdir(filepath.Join(addressesDir, strconv.Itoa(number)), 0o755)
		if !errors.Is(err, fs.ErrExist) {
			return number, err
		}
	}
	return 0, errors.New("the lab has used all its addresses")
}

// start runs the boot script. That waits for its input to close, which tells it
// that its link exists, and prints a line when the host is up.
func (h host) start(address, port string) error {
	log, err := os.Create(h.path("boot.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	boot := exec.Command(filesDir+"/host/boot", string(h), address)
	boot.Dir, boot.Env, boot.Stderr = h.path(""), hostEnv, log
	boot.SysProcAttr = asHostRoot(syscall.CLONE_NEWNS | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC)
	input, inputErr := boot.StdinPipe()
	output, outputErr := boot.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return err
	}
	if err := boot.Start(); err != nil {
		return err
	}
	pid := strconv.Itoa(boot.Process.Pid)
	if err := errors.Join(os.WriteFile(h.path("pid"), []byte(pid), 0o644), plugIn(port, pid), input.Close()); err != nil {
		return err
	}
	if !bufio.NewScanner(output).Scan() {
		return errors.Join(errors.New("its boot script ended"), boot.Wait())
	}
	return nil
}

// plugIn links a process's network namespace to the bridge.
func plugIn(port, pid string) error {
	return runQuietly(
		exec.Command("ip", "link", "add", "name", port, "type", "veth", "peer", "name", "eth0", "netns", pid),
		exec.Command("ip", "link", "set", port, "master", bridge, "up"),
	)
}

// pid returns the ID of the host's first process.
func (h host) pid() (int, error) {
	text, err := os.ReadFile(h.path("pid"))
	if err != nil || !validHostname.MatchString(string(h)) {
		return 0, fmt.Errorf("the lab has no host %q", h)
	}
	return strconv.Atoi(string(text))
}

func (h host) run(command []string) error {
	pid, err := h.pid()
	if err != nil {
		return err
	}
	enter := []string{"--target", strconv.Itoa(pid), "--user", "--mount", "--net", "--pid", "--uts", "--ipc", "--"}
	cmd := attached("nsenter", append(enter, command...)...)
	cmd.Env = append([]string{"TERM=" + os.Getenv("TERM")}, hostEnv...)
	return cmd.Run()
}

func removeHosts(names []string) error {
	var errs []error
	for _, name := range names {
		errs = append(errs, host(name).remove())
	}
	return errors.Join(errs...)
}

func (h host) remove() error {
	pid, err := h.pid()
	if err != nil {
		return err
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		return fmt.Errorf("cannot stop %s: %w", h, err)
	}
	for running(pid) {
		time.Sleep(10 * time.Millisecond)
	}
	if err := syscall.Unmount(h.path("root"), syscall.MNT_DETACH); err != nil {
		return fmt.Errorf("cannot erase %s: %w", h, err)
	}
	return os.RemoveAll(h.path(""))
}

// running is false for a zombie too, which a namespace's first process becomes only after all the others have gone.
func running(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return err == nil && !bytes.Contains(status, []byte("State:\tZ"))
}
