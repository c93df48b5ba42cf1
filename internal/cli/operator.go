package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/hostlock"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// operator describes this process, and whoever runs it, to the model that it has connected to.
func (d *deployment) operator() (converge.Operator, error) {
	lock, err := hostlock.For(d.env.client.UUID)
	// A host with no name only makes another run's message less helpful.
	host, _ := os.Hostname()
	operator := converge.Operator{Host: host, PID: os.Getpid(), Lock: lock, ConfirmAll: d.confirmAll}
	if !d.noPrompt {
		operator.Confirm = d.env.confirm
	}
	return operator, err
}

// confirm sums the plans up again, since those may have gone to a file.
func (e *env) confirm(ctx context.Context, plans ...*plan.Plan) error {
	if !isTerminal(e.Stdin) && slices.ContainsFunc(plans, (*plan.Plan).NeedsConsent) {
		return &converge.NotApproved{Cause: errors.New("cannot ask about the removal without a terminal (--no-prompt removes without asking)")}
	}
	if !isTerminal(e.Stdin) {
		return &converge.NotApproved{Cause: errors.New("--confirm needs a terminal")}
	}
	done := e.report.Ask(plans...)
	line, err := e.readAnswer(ctx)
	done(strings.HasSuffix(line, "\n"))
	if answer := strings.ToLower(strings.TrimSpace(line)); err != nil || answer == "y" || answer == "yes" {
		return err
	}
	return &converge.NotApproved{Cause: errors.New("not approved")}
}

// readAnswer reads a line, unless the question could not be printed.
func (e *env) readAnswer(ctx context.Context) (string, error) {
	if err := e.report.Log.Err(); err != nil {
		return "", err
	}
	answered := make(chan string, 1)
	go func() {
		// An answer that cannot be read is a no.
		line, _ := bufio.NewReader(e.Stdin).ReadString('\n')
		answered <- line
	}()
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
