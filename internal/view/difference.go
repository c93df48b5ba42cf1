package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// differenceSetting returns the model's value as Old, and the bundle's as New.
func (o Options) differenceSetting(d plan.Difference) setting {
	s := o.setting(label(d.Aspect, d.Name), d.Old, d.New)
	s.HasSizes = d.Aspect == plan.AspectConstraints || d.Aspect == plan.AspectStorage
	if (d.Kind == plan.Dropped && d.Aspect == "") || d.Kind == plan.Unaccounted {
		s.Name = string(d.Subject.Kind)
	}
	if d.Aspect == plan.AspectExposure {
		s.Old = spellExposure(d.Exposure)
	}
	return s
}

// spellExposure writes "endpoint=sources" for each endpoint.
func spellExposure(endpoints map[string]model.Exposure) string {
	var parts []string
	for endpoint, exposure := range natural.All(endpoints) {
		parts = append(parts, cmp.Or(endpoint, "*")+"="+exposure.String())
	}
	return strings.Join(parts, " ")
}

// describeExposure says who may reach which endpoint.
func describeExposure(endpoints map[string]model.Exposure) string {
	var parts []string
	for endpoint, exposure := range natural.All(endpoints) {
		if endpoint == "" {
			parts = append(parts, "to "+exposure.String())
		} else {
			parts = append(parts, fmt.Sprintf("on endpoint %s to %s", endpoint, exposure))
		}
	}
	return strings.Join(parts, " and ")
}

func describeMisplaced(u layout.MisplacedUnit) string {
	if u.Wanted.ID == "" {
		return fmt.Sprintf(`%s is misplaced: it is on machine %s, but the bundle says "to: %s"`, u.Unit, u.Machine, u.To)
	}
	return fmt.Sprintf(`%s is misplaced: it is on machine %s, but "to: %s" means machine %s`, u.Unit, u.Machine, u.To, u.Wanted)
}

func (o Options) describeDifference(d plan.Difference) string {
	s, subject := o.differenceSetting(d), d.Subject.ID()
	s.Old, s.New = s.readable(s.Old), s.readable(s.New)
	if d.Subject.Kind == object.KindMachine {
		subject = d.Subject.String()
	}
	switch {
	case d.Kind == plan.OutOfService:
		return wording.OutOfService(d.Subject, status.Status(s.Old), d.Message)
	case d.Kind == plan.Deferred:
		return fmt.Sprintf("%s is deferred, because there is no offer %s", d.Subject, s.New)
	case d.Kind == plan.Untrusted:
		return subject + " is not trusted, though the bundle asks for that"
	case d.Aspect == plan.AspectHardware:
		return fmt.Sprintf("%s does not meet the constraints of bundle machine %s: it %s", subject, d.Name, wording.Obstacles(d.Shortfalls))
	case d.Subject.Kind == object.KindMachine && d.Aspect == plan.AspectConstraints:
		return fmt.Sprintf("%s was made with the constraints %s, not %s", subject, quote(s.Old), s.New)
	case d.Kind == plan.Narrowed:
		return fmt.Sprintf(`%s is exposed only %s, though the bundle says "expose: true"`, subject, describeExposure(d.Exposure))
	case d.Aspect == plan.AspectExposure:
		return fmt.Sprintf("%s is also exposed %s, which is not in the bundle", subject, describeExposure(d.Exposure))
	case d.Kind == plan.Unstated && d.Aspect == plan.AspectConstraints:
		return fmt.Sprintf("%s has the constraints %s, which are not in the bundle", subject, s.Old)
	case d.Kind == plan.SurplusUnit && d.Aspect == plan.AspectMachine:
		return fmt.Sprintf("%s on machine %s is surplus", subject, object.MachineRef{ID: s.Old, Name: d.Hostname})
	case d.Kind == plan.Unstated && d.Aspect == "":
		return fmt.Sprintf("%s is %s, which is not in the bundle", object.Setting{Of: d.Subject, Attribute: d.Name}, quote(s.Old))
	case d.Kind == plan.Unstated:
		return fmt.Sprintf("%s: %s is %s, which is not in the bundle", subject, s.Name, quote(s.Old))
	case d.Kind == plan.OtherRevision && d.Aspect != plan.AspectLocalCharm:
		return fmt.Sprintf("%s: %s is %s, and its channel has %s", subject, s.Name, quote(s.Old), quote(s.New))
	case d.Kind == plan.ExtraRelation:
		return fmt.Sprintf("%s is not in the bundle", d.Subject)
	case d.Kind == plan.Unaccounted:
		return describeUnaccounted(d)
	case d.Kind == plan.Dropped && d.Aspect == plan.AspectAccess:
		return fmt.Sprintf("%s is granted to %s, and no option uses it", d.Subject, d.Name)
	case d.Kind == plan.Dropped:
		return fmt.Sprintf("%s is no longer in the bundle", d.Subject)
	}
	text := fmt.Sprintf("%s: %s is %s, not %s", subject, s.Name, quote(s.Old), quote(s.New))
	if d.Kind == plan.Fixed {
		text += "; it cannot be changed in place"
	}
	return text
}
