package record

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Setting is a value that a deployment states for the model itself.
type Setting struct {
	object.Setting
	Value string `json:"value,omitempty"`
	// Masked says that the value is secret, and so is left out.
	Masked bool `json:"masked,omitempty"`
}

// Setting returns what the deployment states of one, if anything.
func (d Deployment) Setting(id object.Setting) (Setting, bool) {
	i := slices.IndexFunc(d.Settings, func(s Setting) bool { return s.Setting == id })
	if i < 0 {
		return Setting{}, false
	}
	return d.Settings[i], true
}

// TheModel stands in place of an application in Sensitive, for the model's own settings.
const TheModel = "@model"

// SensitiveName returns the name that a setting has among the Options of TheModel.
func SensitiveName(id object.Setting) string {
	if id.Attribute == "" {
		return id.Of.Name
	}
	return id.Of.Name + "/" + id.Attribute
}

// MasksSetting reports whether a setting was secret when it was set.
func (r Record) MasksSetting(id object.Setting) bool {
	return slices.Contains(r.Sensitive[TheModel].Options, SensitiveName(id))
}
