package loadtest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

var (
	// jujuPlacement captures the machine, or else the application and its unit.
	jujuPlacement = regexp.MustCompile(`^(?:[a-z]+:)?(?:new|(0|[1-9][0-9]*)|([a-z][a-z0-9-]*)(?:/([0-9]+))?)$`)
	storeCharm    = regexp.MustCompile(`^(ch:)?([a-z0-9]+/){0,2}[a-z][a-z0-9]*(-[a-z0-9]*[a-z][a-z0-9]*)*$`)
)

func (p *Plain) verifyFirstDocument() error {
	for name, app := range natural.All(p.Applications) {
		if app != nil && len(app.Offers)+len(app.ExposedEndpoints) > 0 {
			return fmt.Errorf("%s has offers or exposed endpoints in the first document", name)
		}
	}
	return nil
}

// Verify returns why juju deploy would refuse the bundle's applications, placements
// or relations. It does not look for local charms.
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
	return errors.Join(p.verifyPlacements(), p.verifyRelations())
}

func (a *PlainApplication) verify() error {
	if a == nil {
		return errors.New("it has no body")
	}
	isPath := strings.HasPrefix(a.Charm, ".") || strings.HasPrefix(a.Charm, "/")
	switch {
	case !isPath && !storeCharm.MatchString(a.Charm):
		return fmt.Errorf("its charm is %q", a.Charm)
	case a.Revision != nil && (*a.Revision < 0 || (!isPath && a.Channel == "")):
		return errors.New("its revision is negative, or has no channel")
	case a.Units < 0 || len(a.To) > a.Units:
		return fmt.Errorf("it has %d units and %d placements", a.Units, len(a.To))
	case a.Expose && len(a.ExposedEndpoints) > 0:
		return errors.New("it has both expose and exposed-endpoints")
	}
	for name, offer := range natural.All(a.Offers) {
		if len(offer.Endpoints) == 0 {
			return fmt.Errorf("offer %s has no endpoints", name)
		}
	}
	return nil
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
