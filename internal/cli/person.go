package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"

	"github.com/cli/browser"
	"golang.org/x/term"

	"github.com/juju-bundler/juju-bundler/internal/controller"
	"github.com/juju-bundler/juju-bundler/internal/view"
)

// person renews a login to one controller at the terminal.
type person struct {
	controller string
	terminal   int
	report     *view.Report
	noBrowser  bool
	// run ends at the first signal, which an upload's own context does not.
	run context.Context
}

// personFor returns nil if there is no terminal to ask at.
func (e *env) personFor(run context.Context, name string) controller.Person {
	if !isTerminal(e.Stdin) {
		return nil
	}
	return person{controller: name, terminal: int(e.Stdin.(*os.File).Fd()), report: e.report, noBrowser: e.noBrowser, run: run}
}

func (p person) Password(ctx context.Context, user string) (string, error) {
	before, err := term.GetState(p.terminal)
	if err != nil {
		return "", err
	}
	done := p.report.Prompt(fmt.Sprintf("Your login to controller %s has expired. Password for %s: ", p.controller, user))
	defer done()
	typed := make(chan []byte, 1)
	go func() {
		// A password that cannot be read is none.
		password, _ := term.ReadPassword(p.terminal)
		typed <- password
	}()
	select {
	case password := <-typed:
		return string(password), nil
	case <-ctx.Done():
	case <-p.run.Done():
	}
	// The read goes on, and would leave the terminal without its echo.
	return "", errors.Join(cmp.Or(context.Cause(p.run), context.Cause(ctx)), term.Restore(p.terminal, before))
}

func (p person) Visit(page *url.URL) {
	p.report.Instruct(fmt.Sprintf("Your login to controller %s has expired. Log in at %s", p.controller, page))
	if p.noBrowser {
		return
	}
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	// Some browsers stay until their window closes. If none opens, the address has been shown.
	go func() { _ = browser.OpenURL(page.String()) }()
}

func (p person) EnterCode(page, code string) {
	p.report.Instruct(fmt.Sprintf("Your login to controller %s has expired. Enter the code %s at %s", p.controller, code, page))
}
