package jujucli

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func showConstraints(c *client, args []string) error {
	app, err := c.application(args[0])
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.stdout, app.Constraints)
	return err
}

func showModelConstraints(c *client, _ []string) error {
	constraints, err := c.modelConstraints()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.stdout, constraints)
	return err
}

func setConstraints(c *client, args []string) error {
	return c.sendConstraints("Application.SetConstraints", args[0], args[1:])
}

func setModelConstraints(c *client, args []string) error {
	return c.sendConstraints("ModelConfig.SetModelConstraints", "", args)
}

func (c *client) sendConstraints(method, application string, words []string) error {
	constraints, err := value.ParseConstraints(strings.Join(words, " "))
	if err != nil {
		return usageError{err}
	}
	params := struct {
		Application string            `json:"application"`
		Constraints value.Constraints `json:"constraints"`
	}{application, constraints}
	return c.model.call(method, params, nil)
}

func (c *client) modelConstraints() (value.Constraints, error) {
	var result struct {
		Constraints value.Constraints `json:"constraints"`
	}
	err := c.model.call("ModelConfig.GetModelConstraints", nil, &result)
	return result.Constraints, err
}
