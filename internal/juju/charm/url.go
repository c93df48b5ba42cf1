package charm

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/arch"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// Schema says where the charm at a URL came from.
type Schema string

// The schemas that Juju 3 and later know.
const (
	CharmHub Schema = "ch"
	Local    Schema = "local"
)

// URL names a charm, and perhaps one build of it.
type URL struct {
	Schema Schema
	// Architecture and Series may be empty.
	Architecture string
	Series       string
	Name         string
	// Revision is -1 if the URL has none.
	Revision int
}

var (
	validSeries  = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
	withRevision = regexp.MustCompile(`^(.*)-([0-9]+)$`)
)

// IsValidName reports whether a charm can have this name.
func IsValidName(name string) bool { return names.IsValidApplication(name) }

// ParseURL reads [ch:][ARCH/][SERIES/]NAME[-REVISION] or local:[SERIES/]NAME[-REVISION].
// Juju 4 puts an architecture in place of a local charm's series.
func ParseURL(text string) (*URL, error) {
	url, err := parseURL(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read charm URL %.200q: %w", text, err)
	}
	return url, nil
}

func parseURL(text string) (*URL, error) {
	schema, path, found := strings.Cut(text, ":")
	if !found {
		schema, path = string(CharmHub), text
	}
	url := &URL{Schema: Schema(schema)}
	if url.Schema != CharmHub && url.Schema != Local {
		return nil, errors.New(`the schema is "ch" or "local"`)
	}
	parts := strings.Split(path, "/")
	if len(parts) > 1 && arch.IsSupported(parts[0]) {
		url.Architecture, parts = parts[0], parts[1:]
	}
	if len(parts) > 1 && validSeries.MatchString(parts[0]) {
		url.Series, parts = parts[0], parts[1:]
	}
	if len(parts) > 1 || (url.Schema == Local && url.Architecture != "" && url.Series != "") {
		return nil, errors.New("the form is [ch:][ARCH/][SERIES/]NAME[-REVISION] or local:[SERIES/]NAME[-REVISION]")
	}
	var err error
	url.Name, url.Revision, err = splitRevision(parts[0])
	return url, err
}

// splitRevision is never in doubt, because each part of a name holds a letter.
func splitRevision(text string) (name string, revision int, err error) {
	name, revision = text, -1
	if parts := withRevision.FindStringSubmatch(text); parts != nil {
		name = parts[1]
		if revision, err = strconv.Atoi(parts[2]); err != nil {
			return "", 0, errors.New("the revision is too large")
		}
	}
	if !IsValidName(name) {
		return "", 0, fmt.Errorf("%.80q is not a charm's name", name)
	}
	return name, revision, nil
}

// String returns the URL with its schema.
func (u *URL) String() string {
	text := string(u.Schema) + ":"
	if u.Architecture != "" {
		text += u.Architecture + "/"
	}
	if u.Series != "" {
		text += u.Series + "/"
	}
	text += u.Name
	if u.Revision >= 0 {
		text += "-" + strconv.Itoa(u.Revision)
	}
	return text
}
