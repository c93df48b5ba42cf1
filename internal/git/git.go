// Package git keeps checkouts of charms. It runs the git program, so that the
// operator's own keys, proxies and settings apply.
//
// It checks out commits and never branches, so no branch of the operator's is moved.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ErrNotInstalled means that there is no git to run.
var ErrNotInstalled = errors.New("the git program is not on the PATH")

const (
	branches = "refs/remotes/origin/"
	tags     = "refs/tags/"
	// ownRefs holds what else has been fetched, and the commit that was last checked out. The
	// repository's tags are there too, since git never moves or deletes those among the operator's.
	ownRefs = "refs/bundler/"
	ownTags = ownRefs + "tags/"
)

// Checkout is the directory of a repository with a working tree.
type Checkout string

// Clone makes a checkout of a source, in a directory that does not exist yet.
func (c Checkout) Clone(ctx context.Context, s Source) error {
	if err := os.Mkdir(string(c), 0o777); err != nil {
		return err
	}
	if _, err := c.run(ctx, "init", "--quiet"); err != nil {
		return err
	}
	if _, err := c.run(ctx, "remote", "add", "--", "origin", s.publicURL()); err != nil {
		return err
	}
	if err := c.Fetch(ctx, s); err != nil {
		return err
	}
	_, err := c.Move(ctx, s)
	return err
}

// Fetch gets a source's commits, and leaves the working tree as it is.
func (c Checkout) Fetch(ctx context.Context, s Source) error {
	// The remote's own URL lacks the password, if the source has one.
	fetch := []string{"fetch", "--quiet", "--prune", "--", s.URL, "+refs/heads/*:" + branches + "*", "+refs/tags/*:" + ownTags + "*"}
	if ref := s.otherRef(); ref != "" {
		fetch = append(fetch, "+"+ref+":"+ownRefs+ref)
	}
	if shallow, _ := c.run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		// juju-deployer's clones lack the older commits.
		fetch = slices.Insert(fetch, 1, "--unshallow")
	}
	if _, err := c.run(ctx, fetch...); err != nil {
		return s.withoutCredentials(err)
	}
	return nil
}

// Move checks out what a source names, once that has been fetched. The checkout must have no local changes.
func (c Checkout) Move(ctx context.Context, s Source) (moved bool, err error) {
	commit := c.commitOf(ctx, s.candidates()...)
	if commit == "" {
		return false, cmp.Or(ctx.Err(), fmt.Errorf("the repository has no branch, tag or commit %s", cmp.Or(s.Wanted(), "HEAD")))
	}
	// To stop now would leave a tree that looks changed by hand.
	ctx = context.WithoutCancel(ctx)
	if moved = commit != c.commitOf(ctx, "HEAD"); moved {
		if _, err := c.run(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", commit); err != nil {
			return false, err
		}
	}
	_, err = c.run(ctx, "update-ref", ownRefs+"checked-out", commit)
	return moved, err
}

// State is how a checkout stands to a source, as far as it knows without fetching.
type State struct {
	// SameOrigin says that it was cloned from the source's repository.
	SameOrigin bool
	// Changed says that it has edits, untracked files, or commits that were not fetched.
	Changed bool
	// AtSource says that, but for those changes, it is at what the source names.
	AtSource bool
}

// Compare reads the checkout, and writes nothing.
func (c Checkout) Compare(ctx context.Context, s Source) (State, error) {
	edits, err := c.run(ctx, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal")
	if err != nil {
		return State{}, err
	}
	// The operator's own clone has none of ownRefs.
	wanted := c.commitOf(ctx, append(s.candidates(), tags+s.Wanted(), branches+s.otherRef())...)
	// Those that begin with "-" are the fetched commits on which the others were made.
	listed, err := c.run(ctx, strings.Fields("rev-list --boundary HEAD --not --remotes --glob="+ownRefs+" "+wanted+" --")...)
	if err != nil {
		return State{}, err
	}
	commits := strings.Fields(listed)
	// This fails if there is no such remote.
	origin, _ := c.run(ctx, "config", "remote.origin.url")
	return State{
		SameOrigin: s.isRepository(origin),
		Changed:    edits != "" || len(commits) > 0,
		AtSource:   wanted == c.commitOf(ctx, "HEAD") || slices.Contains(commits, "-"+wanted),
	}, nil
}

// commitOf returns the commit of the first name that has one, or "".
func (c Checkout) commitOf(ctx context.Context, names ...string) string {
	for _, name := range names {
		if commit, err := c.run(ctx, "rev-parse", "--quiet", "--verify", name+"^{commit}"); err == nil {
			return commit
		}
	}
	return ""
}

func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	// Naming the repository keeps git from finding one that the checkout lies in.
	command := exec.CommandContext(ctx, "git", slices.Concat([]string{"--git-dir=.git", "--work-tree=."}, args)...)
	var stderr bytes.Buffer
	command.Dir, command.Stderr = string(c), &stderr
	// An older git would otherwise store its arguments, with any password, in the reflog.
	command.Env = append(slices.DeleteFunc(os.Environ(), namesRepository), "GIT_REFLOG_ACTION=juju-bundler fetch")
	// Unlike a kill, this lets git remove its locks.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 2 * time.Second
	stdout, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNotInstalled
	case errors.Is(err, exec.ErrWaitDelay):
		// git has succeeded, and left a shared ssh connection running.
	case err != nil:
		return "", fmt.Errorf("git said: %s", cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
	return strings.TrimSpace(string(stdout)), nil
}

// namesRepository reports whether a variable leads to another repository, as some do in a git hook.
func namesRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH", "GIT_WORK_TREE",
	}, name)
}
