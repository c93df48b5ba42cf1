package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// repeated is a flag that keeps each of its values whole.
type repeated []string

func (r *repeated) String() string { return "" }

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

// list is a flag whose values are comma-separated lists, and add up.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(value string) error {
	items := strings.Fields(strings.ReplaceAll(value, ",", " "))
	if len(items) == 0 {
		// An unset variable in a script must not widen --only to everything.
		return errors.New("the list is empty")
	}
	*l = append(*l, items...)
	return nil
}

// duration is a flag that says how to write its value, if it cannot read that.
type duration time.Duration

func (d *duration) String() string { return time.Duration(*d).String() }

func (d *duration) Set(value string) error {
	parsed, err := time.ParseDuration(value)
	if err != nil {
		return errors.New("write a number and its unit, such as 30s, 45m or 2h")
	}
	*d = duration(parsed)
	return nil
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func (c *choice[T]) String() string { return string(*c.value) }

func (c *choice[T]) Set(value string) error {
	if !slices.Contains(c.allowed, T(value)) {
		return fmt.Errorf("choose from %s", strings.Join(c.choices(), ", "))
	}
	*c.value = T(value)
	return nil
}

func (c *choice[T]) choices() []string {
	words := make([]string, len(c.allowed))
	for i, word := range c.allowed {
		words[i] = string(word)
	}
	return words
}

// onlyArgument returns the one argument that a command takes.
func onlyArgument(args []string, what string) (string, error) {
	switch {
	case len(args) == 0 || args[0] == "":
		return "", fmt.Errorf("no %s given", what)
	case len(args) > 1:
		return "", fmt.Errorf("expected one %s, but got %d: %s", what, len(args), strings.Join(args, " "))
	}
	return args[0], nil
}
