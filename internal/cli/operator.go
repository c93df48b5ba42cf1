package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/hostlock"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// operator describes this process to the model that it has connected to.
func (e *env) operator() (converge.Operator, error) {
	lock, err := hostlock.For(e.client.UUID)
	// A host with no name only makes another run's message less helpful.
	host, _ := os.Hostname()
	return converge.Operator{Host: host, PID: os.Getpid(), Lock: lock}, err
}

// confirm sums the plan up again, since that may have gone to a file.
func (e *env) confirm(ctx context.Context, p *plan.Plan) error {
	if !isTerminal(e.Stdin) && p.NeedsConsent() {
		return &converge.NotApproved{Cause: errors.New("cannot ask about the removal without a terminal (--no-prompt removes without asking)")}
	}
	if !isTerminal(e.Stdin) {
		return &converge.NotApproved{Cause: errors.New("--confirm needs a terminal")}
	}
	done := e.report.Ask(p)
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
