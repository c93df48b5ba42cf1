package view

import (
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

const mask = "(secret)"

// masked returns a setting as it may be shown.
func (o Options) masked(s plan.Setting) plan.Setting {
	if s.Secret = s.Secret && !o.ShowSecrets; s.Secret {
		for _, value := range []*string{&s.Old, &s.New} {
			if *value != "" {
				*value = mask
			}
		}
	}
	return s
}

// failure returns why a change failed. The controller may quote what it was sent.
func (o Options) failure(e apply.Event) string {
	if e.Err == nil {
		return ""
	}
	text := e.Err.Error()
	for _, s := range settingsOf(e.Change.Action) {
		if s.Secret && !o.ShowSecrets && s.New != "" {
			text = strings.NewReplacer(strconv.Quote(s.New), mask, s.New, mask).Replace(text)
		}
	}
	return text
}
