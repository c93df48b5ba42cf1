package testbed

import "strings"

// Calls returns the calls that have crossed the session's link since they were
// last asked for, and those of them that can change a model.
func (s *Session) Calls() (all, writes []string, err error) {
	written, err := s.Run("sandbox", "calls", "--writes")
	if err != nil {
		return nil, nil, err
	}
	listed, err := s.Run("sandbox", "calls", "--reset")
	return lines(listed), lines(written), err
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
