package charm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// decodeYAML reads YAML 1.1, in which Juju reads a charm's files: "yes" is true.
// It ignores unknown keys, which a newer Juju may have added.
func decodeYAML(r io.Reader, into any) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	err = yaml.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(rewordMismatch(mismatch.Errors[0]))
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "yaml: ") + likelyCause(err, data))
	}
	return nil
}

// likelyCause names a mistake that the parser's words leave unclear, and that an editor hides.
func likelyCause(err error, data []byte) string {
	switch {
	case strings.Contains(err.Error(), "cannot start any token"):
		return ", such as a tab or a backtick"
	case bytes.Contains(data, []byte(":\u00a0")):
		return "; the file has a no-break space after a colon"
	}
	return ""
}

var typeMismatch = regexp.MustCompile(`(?s)^(line \d+): cannot unmarshal .* into (.+)$`)

// rewordMismatch says what a line should hold, where the parser names a Go type.
func rewordMismatch(message string) string {
	parts := typeMismatch.FindStringSubmatch(message)
	if parts == nil {
		return message
	}
	line, goType, wanted := parts[1], parts[2], "a map"
	switch {
	case goType == "string":
		wanted = "text"
	case goType == "bool":
		wanted = "true or false"
	case strings.HasPrefix(goType, "int"):
		wanted = "a whole number"
	case strings.HasPrefix(goType, "[]"):
		wanted = "a list"
	}
	return fmt.Sprintf("%s: expected %s", line, wanted)
}

// quotable is a number or a boolean, which Juju also takes in quotes.
type quotable[T bool | int | int64] struct {
	value T
}

func (q *quotable[T]) UnmarshalYAML(unmarshal func(any) error) error {
	var text string
	if unmarshal(&text) == nil && yaml.Unmarshal([]byte(text), &q.value) == nil {
		return nil
	}
	return unmarshal(&q.value)
}

// convertEach converts the entries of one section of a file, and names the first
// that it cannot. An empty section gives a nil map.
func convertEach[From, To any](what string, section map[string]From, convert func(From, string) (To, error)) (map[string]To, error) {
	if len(section) == 0 {
		return nil, nil
	}
	converted := make(map[string]To, len(section))
	for name, entry := range natural.All(section) {
		value, err := convert(entry, name)
		if err != nil {
			return nil, fmt.Errorf("%s %.80q: %w", what, name, err)
		}
		converted[name] = value
	}
	return converted, nil
}
