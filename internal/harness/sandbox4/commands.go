package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/juju/juju/cmd/sandbox4/agents"
	"github.com/juju/juju/cmd/sandbox4/controller"
)

// Sandbox has a method for each command, in the form that net/rpc wants.
type Sandbox struct {
	mu         sync.Mutex
	controller *controller.Controller
	models     map[string]*agents.Model // By UUID.
}

func newSandbox() *Sandbox { return &Sandbox{models: map[string]*agents.Model{}} }

// Request is the argument of every command on a model. Each reads the fields that it needs.
type Request struct {
	Model     string
	Name      string
	Number    int
	Message   string
	Duration  time.Duration
	Base      string
	Instance  agents.Instance
	Condition agents.Condition
}

// None is the reply of a command that has only an error to report.
type None struct{}

// Bootstrap must be the first command.
func (s *Sandbox) Bootstrap(config controller.Config, identity *controller.Identity) error {
	if err := openRelays(config.CharmhubURL); err != nil {
		return err
	}
	started, err := controller.Start(config)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.controller, *identity = started, started.Identity
	return nil
}

// Simulate must be the first command on a model.
func (s *Sandbox) Simulate(r Request, _ *None) error {
	m, err := agents.Simulate(s.controller, r.Model)
	if err != nil {
		return fmt.Errorf("cannot simulate model: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models[r.Model] = m
	return nil
}

func (s *Sandbox) on(r Request, command func(context.Context, *agents.Model) error) error {
	s.mu.Lock()
	m := s.models[r.Model]
	s.mu.Unlock()
	if m == nil {
		return fmt.Errorf("model %s is not simulated", r.Model)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	return command(ctx, m)
}

func (s *Sandbox) Close(r Request, _ *None) error {
	return s.on(r, func(_ context.Context, m *agents.Model) error { return m.Close() })
}

func (s *Sandbox) Settle(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.Settle(ctx) })
}

func (s *Sandbox) Pause(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.Pause(ctx) })
}

func (s *Sandbox) Resume(r Request, _ *None) error {
	return s.on(r, func(_ context.Context, m *agents.Model) error {
		m.Resume()
		return nil
	})
}

func (s *Sandbox) SetLag(r Request, _ *None) error {
	return s.on(r, func(_ context.Context, m *agents.Model) error {
		m.SetLag(r.Duration)
		return nil
	})
}

func (s *Sandbox) AddMachine(r Request, id *string) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) (err error) {
		*id, err = m.AddMachine(ctx, r.Base, r.Instance)
		return err
	})
}

func (s *Sandbox) AddSpace(r Request, existed *bool) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) (err error) {
		*existed, err = m.AddSpace(ctx, r.Name)
		return err
	})
}

func (s *Sandbox) Export(r Request, document *[]byte) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) (err error) {
		*document, err = m.Export(ctx)
		return err
	})
}

func (s *Sandbox) AddPool(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.AddPool(ctx, r.Name) })
}

func (s *Sandbox) SkipMachinesTo(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.SkipMachinesTo(ctx, r.Number) })
}

func (s *Sandbox) SkipUnits(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.SkipUnits(ctx, r.Name, r.Number) })
}

func (s *Sandbox) FailMachine(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.FailMachine(ctx, r.Name, r.Message) })
}

func (s *Sandbox) LoseMachine(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.LoseMachine(ctx, r.Name) })
}

func (s *Sandbox) SetCondition(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.SetCondition(ctx, r.Name, r.Condition) })
}

func (s *Sandbox) Age(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.Age(ctx, r.Duration) })
}

func (s *Sandbox) DropAnnotations(r Request, _ *None) error {
	return s.on(r, func(ctx context.Context, m *agents.Model) error { return m.DropAnnotations(ctx) })
}
