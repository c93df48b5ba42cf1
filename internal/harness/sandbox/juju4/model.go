package juju4

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/rpc"
	"time"

	jujuerrors "github.com/juju/errors"
	corebase "github.com/juju/juju/core/base"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
)

// Model is a simulation that runs inside sandbox4. Its methods do what those of
// agents.Model do.
type Model struct {
	commands *rpc.Client
	uuid     string
}

// request mirrors sandbox4's Request. Each command reads the fields that it needs.
type request struct {
	Model     string
	Name      string
	Number    int
	Message   string
	Duration  time.Duration
	Base      string
	Instance  agents.Instance
	Condition agents.Condition
}

// Simulate starts the simulation of a model.
func (c *Controller) Simulate(modelUUID string) (*Model, error) {
	m := &Model{c.commands, modelUUID}
	return m, m.do("Simulate", request{})
}

func (m *Model) ask(command string, r request, reply any) error {
	r.Model = m.uuid
	return m.commands.Call("Sandbox."+command, r, reply)
}

func (m *Model) do(command string, r request) error { return m.ask(command, r, nil) }

// Wake does nothing: sandbox4 watches the model's database.
func (*Model) Wake() {}

func (m *Model) Settle(context.Context) error { return m.do("Settle", request{}) }

func (m *Model) Pause(context.Context) error { return m.do("Pause", request{}) }

func (m *Model) Resume() { logFailure(m.do("Resume", request{})) }

func (m *Model) SetLag(lag time.Duration) { logFailure(m.do("SetLag", request{Duration: lag})) }

func (m *Model) Close() { logFailure(m.do("Close", request{})) }

func (m *Model) AddMachine(base corebase.Base, inst agents.Instance) (id string, err error) {
	err = m.ask("AddMachine", request{Base: base.String(), Instance: inst}, &id)
	return id, err
}

func (m *Model) AddSpace(name string) error {
	var existed bool
	if err := m.ask("AddSpace", request{Name: name}, &existed); err != nil || !existed {
		return err
	}
	return fmt.Errorf("cannot add space %q: %w", name, jujuerrors.AlreadyExists)
}

func (m *Model) SkipMachinesTo(id int) error { return m.do("SkipMachinesTo", request{Number: id}) }

func (m *Model) SkipUnits(application string, n int) error {
	return m.do("SkipUnits", request{Name: application, Number: n})
}

func (*Model) Strand(string) (string, error) {
	return "", errors.New("cannot strand unit: Juju 4 adds a unit and its machine in one transaction")
}

func (m *Model) FailMachine(_ context.Context, id, message string) error {
	return m.do("FailMachine", request{Name: id, Message: message})
}

func (m *Model) LoseMachine(_ context.Context, id string) error {
	return m.do("LoseMachine", request{Name: id})
}

func (m *Model) SetCondition(_ context.Context, target string, c agents.Condition) error {
	return m.do("SetCondition", request{Name: target, Condition: c})
}

func (m *Model) Age(_ context.Context, age time.Duration) error {
	return m.do("Age", request{Duration: age})
}

// Export returns, as JSON, what "juju export-bundle" would say of the model.
func (m *Model) Export() (document []byte, err error) {
	err = m.ask("Export", request{}, &document)
	return document, err
}

// DropAnnotations leaves the model as a migration from Juju 3.6 does.
func (m *Model) DropAnnotations() error { return m.do("DropAnnotations", request{}) }

func logFailure(err error) {
	if err != nil {
		log.Print(err)
	}
}
