package value

import (
	"path"
	"strconv"
	"strings"
)

// The schemas of a charm's URL.
const (
	CharmhubSchema = "ch"
	LocalSchema    = "local"
)

// CharmURL identifies a charm. Architecture and Series may be empty.
type CharmURL struct {
	Schema       string
	Architecture string
	Series       string
	Name         string
	Revision     int // Or -1 for none.
}

var charmURLPattern = whole(`(?:(ch|local):)?(?:([a-z][a-z0-9]*)/)?(?:([a-z][a-z0-9]*)/)?(` + nameSyntax + `)(?:-([0-9]+))?`)

// ParseCharmURL reads [ch:][ARCH/][SERIES/]NAME[-REVISION] or
// local:[SERIES/]NAME[-REVISION].
func ParseCharmURL(s string) (CharmURL, error) {
	m := charmURLPattern.FindStringSubmatch(s)
	if m == nil {
		return CharmURL{}, notValid("charm URL", s)
	}
	u := CharmURL{Schema: CharmhubSchema, Name: m[4], Revision: -1}
	if strings.HasPrefix(s, LocalSchema+":") {
		u.Schema = LocalSchema
	}
	switch first, second := m[2], m[3]; {
	case u.Schema == CharmhubSchema && IsArchitecture(first):
		u.Architecture, u.Series = first, second
	case second == "":
		u.Series = first
	default:
		return CharmURL{}, notValid("charm URL", s)
	}
	if m[5] != "" {
		var err error
		if u.Revision, err = strconv.Atoi(m[5]); err != nil {
			return CharmURL{}, notValid("charm URL", s)
		}
	}
	return u, nil
}

// String prints the URL with its schema.
func (u CharmURL) String() string {
	text := u.Schema + ":" + path.Join(u.Architecture, u.Series, u.Name)
	if u.Revision >= 0 {
		text += "-" + strconv.Itoa(u.Revision)
	}
	return text
}
