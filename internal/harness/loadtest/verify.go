package loadtest

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

var (
	// jujuPlacement captures the machine, or else the application and its unit.
	jujuPlacement = regexp.MustCompile(`^(?:[a-z]+:)?(?:new|(0|[1-9][0-9]*)|([a-z][a-z0-9-]*)(?:/([0-9]+))?)$`)
	storeCharm    = regexp.MustCompile(`^(ch:)?([a-z0-9]+/){0,2}` + nameRule + `$`)
	uploadedCharm = regexp.MustCompile(`^local:([a-z0-9]+/){0,2}` + nameRule + `-[0-9]+$`)
	jujuName      = regexp.MustCompile(`^` + nameRule + `$`)
	jujuEndpoint  = regexp.MustCompile(`^[a-z][a-z0-9]*([_-][a-z0-9]+)*$`)
	jujuMachine   = regexp.MustCompile(`^(0|[1-9][0-9]*)$`)
	jujuBase      = regexp.MustCompile(`^([a-z]+@[^@/]+(/(stable|candidate|beta|edge))?)?$`)
	jujuOfferURL  = regexp.MustCompile(`^([^:]+:)?([a-zA-Z0-9.+@-]+/)?[a-z0-9][a-z0-9-]*\.` + nameRule + `(:[^:]+)?$`)
)

const nameRule = `[a-z][a-z0-9]*(-[a-z0-9]*[a-z][a-z0-9]*)*`

// matching returns an error for each text that is not of a form.
func matching(form *regexp.Regexp, what string, texts ...string) error {
	var errs []error
	for _, text := range texts {
		if !form.MatchString(text) {
			errs = append(errs, fmt.Errorf("%q is not a valid %s", text, what))
		}
	}
	return errors.Join(errs...)
}

func (p *Plain) verifyFirstDocument() error {
	for name, app := range natural.All(p.Applications) {
		if app != nil && len(app.Offers)+len(app.ExposedEndpoints) > 0 {
			return fmt.Errorf("%s has offers or exposed endpoints in the first document", name)
		}
	}
	return nil
}

// Verify returns why juju deploy would refuse the bundle before it has read any charm.
// It does not look for local charms.
func (p *Plain) Verify() error {
	if len(p.Applications) == 0 {
		return errors.New("there is no application")
	}
	if p.Bundle != "" && (p.Bundle != "kubernetes" || len(p.Machines) > 0) {
		return fmt.Errorf("a bundle of type %q has %d machines", p.Bundle, len(p.Machines))
	}
	for name, app := range natural.All(p.Applications) {
		if _, clashes := p.Saas[name]; clashes {
			return fmt.Errorf("%s is both an application and a saas", name)
		}
		if err := app.verify(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	errs := []error{p.verifyPlacements(), p.verifyRelations(), matching(jujuBase, "base", p.DefaultBase)}
	for id, machine := range natural.All(p.Machines) {
		errs = append(errs, matching(jujuMachine, "machine ID", id), matching(jujuBase, "base", machine.Base))
	}
	for name, saas := range natural.All(p.Saas) {
		errs = append(errs, matching(jujuName, "saas name", name), matching(jujuOfferURL, "offer URL", saas.URL))
	}
	return errors.Join(errs...)
}

func (a *PlainApplication) verify() error {
	if a == nil {
		return errors.New("it has no body")
	}
	isPath := strings.HasPrefix(a.Charm, ".") || strings.HasPrefix(a.Charm, "/")
	switch {
	case !isPath && !storeCharm.MatchString(a.Charm) && !uploadedCharm.MatchString(a.Charm):
		return fmt.Errorf("its charm is %q", a.Charm)
	case a.Revision != nil && (*a.Revision < 0 || (!isPath && a.Channel == "")):
		return errors.New("its revision is negative, or has no channel")
	case a.Units < 0 || a.Scale < 0 || len(a.To) > a.Units:
		return fmt.Errorf("it has %d units and %d placements", a.Units, len(a.To))
	case a.Expose && len(a.ExposedEndpoints) > 0:
		return errors.New("it has both expose and exposed-endpoints")
	}
	errs := []error{
		matching(jujuBase, "base", a.Base),
		matching(jujuName, "name", slices.Concat(natural.Keys(a.Offers), natural.Keys(a.Storage), natural.Keys(a.Devices))...),
	}
	for name, offer := range natural.All(a.Offers) {
		if len(offer.Endpoints) == 0 {
			return fmt.Errorf("offer %s has no endpoints", name)
		}
		errs = append(errs, matching(jujuEndpoint, "endpoint", offer.Endpoints...))
	}
	for name, resource := range natural.All(a.Resources) {
		switch resource.(type) {
		case int, string:
		default:
			return fmt.Errorf("resource %s is neither an integer nor text", name)
		}
	}
	for _, exposure := range a.ExposedEndpoints {
		for _, cidr := range exposure["expose-to-cidrs"] {
			_, _, err := net.ParseCIDR(cidr)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (p *Plain) verifyPlacements() error {
	used := map[string]bool{}
	for name, app := range natural.All(p.Applications) {
		for _, to := range app.To {
			parts := jujuPlacement.FindStringSubmatch(to)
			if parts == nil || !p.has(parts[1], parts[2], parts[3]) {
				return fmt.Errorf("%s: placement %q names nothing in the bundle", name, to)
			}
			used[parts[1]] = true
		}
	}
	for id := range natural.All(p.Machines) {
		if !used[id] {
			return fmt.Errorf("no placement uses machine %s", id)
		}
	}
	return nil
}

// has reports whether the bundle has the target of a placement. For "new", all its parts are empty.
func (p *Plain) has(machine, application, unit string) bool {
	if machine != "" {
		_, declared := p.Machines[machine]
		return declared
	}
	if application == "" {
		return true
	}
	host := p.Applications[application]
	number, err := strconv.Atoi(unit)
	return host != nil && (unit == "" || (err == nil && number < host.Units))
}

func (p *Plain) verifyRelations() error {
	seen := map[string]bool{}
	for _, ends := range p.Relations {
		key := fmt.Sprint(slices.Sorted(slices.Values(ends)))
		if len(ends) != 2 || seen[key] || applicationOf(ends[0]) == applicationOf(ends[1]) {
			return fmt.Errorf("relation %q is repeated, or does not join two applications", ends)
		}
		seen[key] = true
		for _, end := range ends {
			if _, isSaas := p.Saas[applicationOf(end)]; !isSaas && p.Applications[applicationOf(end)] == nil {
				return fmt.Errorf("relation %q names %s, which is not in the bundle", ends, end)
			}
		}
	}
	return nil
}
