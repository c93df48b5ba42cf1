// Package supervise runs a server in a child process so that, whichever of the
// two is killed, the other leaves no process or temporary file behind.
//
// The child's standard input is a pipe from the parent, and its end tells the
// child to clean up and go. The child has a process group of its own, which
// the parent kills when the child has gone.
package supervise

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

const (
	// patience is how long a child has to stop by itself.
	patience = 10 * time.Second

	memoryDir = "/dev/shm"
	// memoryNeeded rules out the 64 MB that containers have by default.
	memoryNeeded = 4 << 30
)

// Child describes the process to run.
type Child struct {
	// Args follow the name of this same executable.
	Args []string
	// Env is its whole environment, but for HOME and TMPDIR.
	Env []string
	Log *os.File
	// Ready is called when the child has printed a line.
	Ready func()
}

// Run runs a child until ctx is done. It is an error for it to end sooner.
func Run(ctx context.Context, child Child) (err error) {
	scratch, err := os.MkdirTemp(scratchParent(), "juju-sandbox-")
	if err != nil {
		return fmt.Errorf("cannot make scratch directory: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	cmd, stdout, err := start(ctx, child, scratch)
	if err != nil {
		return fmt.Errorf("cannot start server: %w", err)
	}
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err == nil {
		child.Ready()
	}
	_ = cmd.Wait()                                      // ProcessState tells the same.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // The group is usually empty by now.
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("cannot keep serving: %s; see %s", cmd.ProcessState, child.Log.Name())
}

func start(ctx context.Context, child Child, scratch string) (*exec.Cmd, io.Reader, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.CommandContext(ctx, self, child.Args...)
	cmd.Env = slices.Concat(child.Env, []string{"HOME=" + scratch, "TMPDIR=" + scratch, scratchVariable + "=" + scratch})
	cmd.Stderr = child.Log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	cmd.Cancel, cmd.WaitDelay = stdin.Close, patience
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	return cmd, stdout, cmd.Start()
}

// scratchParent prefers memory, where the database need not wait for a disk.
func scratchParent() string {
	var fs syscall.Statfs_t
	if err := syscall.Statfs(memoryDir, &fs); err == nil && fs.Bavail*uint64(fs.Bsize) >= memoryNeeded {
		return memoryDir
	}
	return os.TempDir()
}

const scratchVariable = "SANDBOX_SCRATCH"

// Serve is the child's side. It calls start, tells the parent, waits to be
// dismissed, and calls the function that start returned.
func Serve(ctx context.Context, start func() (stop func(), err error)) (err error) {
	scratch := os.Getenv(scratchVariable)
	if scratch == "" {
		return errors.New("cannot serve: not started by a supervisor")
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	// A parent that is killed during start must not take the child with it
	// before the child has cleaned up.
	signal.Ignore(syscall.SIGPIPE)
	stop, err := start()
	if err != nil {
		return err
	}
	defer stop()
	if _, err := fmt.Println("ready"); err != nil {
		return err
	}
	ctx, dismiss := context.WithCancel(ctx)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error ends the input too.
		dismiss()
	}()
	<-ctx.Done()
	return nil
}
