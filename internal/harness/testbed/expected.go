package testbed

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// undecided stands in the expected facts for a value that the bundle leaves to Juju
// or to the charm. The model must have the fact, with any value.
const undecided = "(any)"

// Expected returns what a bundle says that a model must hold once the bundle is
// deployed. It is worked out from the file alone, with none of Bundler's code. mapped
// gives the model's ID of each bundle machine that was there before.
func Expected(bundle string, mapped map[string]string) (Facts, error) {
	s, err := readSpec(bundle)
	if err != nil {
		return nil, err
	}
	facts := Facts{}
	for name, app := range s.Applications {
		if err := facts.expectApplication(s, "applications."+name, app); err != nil {
			return nil, err
		}
	}
	facts.expectPlacement(s, mapped)
	facts.add("saas", &s.Saas)
	for _, ends := range s.Relations {
		facts[relationPath(ends...)] = "related"
	}
	return facts, nil
}

func (f Facts) expectApplication(s *spec, path string, app applicationSpec) error {
	f[path+".charm"] = strings.TrimPrefix(strings.TrimPrefix(app.Charm, "ch:"), "cs:")
	f[path+".channel"] = cmp.Or(app.Channel, "stable")
	if strings.HasPrefix(app.Charm, ".") || strings.HasPrefix(app.Charm, "/") {
		f[path+".charm"] = undecided
		delete(f, path+".channel")
	}
	if app.Revision != nil {
		f[path+".revision"] = strconv.Itoa(*app.Revision)
	}
	f[path+".base"] = cmp.Or(s.baseOf(app.machineSpec), undecided)
	f[path+".constraints"] = app.Constraints
	f[path+".trust"] = strconv.FormatBool(app.Trust)
	f[path+".expose"] = strconv.FormatBool(app.Expose)
	f[path+".num_units"] = strconv.Itoa(app.NumUnits + app.Scale)
	f.add(path+".annotations", &app.Annotations)
	f.add(path+".exposed-endpoints", &app.ExposedEndpoints)
	f.add(path+".offers", &app.Offers)
	for endpoint, space := range app.Bindings {
		f[path+".bindings."+endpoint] = space
	}
	for name, directive := range app.Storage {
		f[path+".storage."+name] = directive
	}
	for name, value := range app.Resources {
		if revision, ok := value.(int); ok && revision >= 0 {
			f[path+".resources."+name] = strconv.Itoa(revision)
		}
	}
	for name, value := range app.Options {
		if value == nil {
			continue
		}
		text, err := s.optionText(value)
		if err != nil {
			return err
		}
		f[path+".options."+name] = text
	}
	return nil
}

// Departures lists the facts that are not as a bundle says, one a line. Unlike Diff,
// it allows for other spellings, and for what the bundle leaves open.
func (f Facts) Departures(expected Facts) string {
	got, want := f.normalized(), expected.normalized()
	for path, value := range maps.Clone(got) {
		_, stated := want[path]
		switch {
		case want[path] == undecided:
			got[path] = undecided
		case !stated && isLeftOpen(path, value, want):
			delete(got, path)
		case !stated && strings.HasPrefix(path, "relations."):
			delete(got, path)
			got[asWritten(path, want)] = value
		}
	}
	return got.Diff(want)
}

var (
	// fromJuju matches the facts that Juju or the charm supplies where a bundle is silent.
	fromJuju = regexp.MustCompile(`^applications\.[^.]+\.(revision|resources\..+|storage\..+|offers\.[^.]+\.acl\.(admin|everyone@external))$|^units\.[^.]+\.subordinates$`)
	binding  = regexp.MustCompile(`^(applications\.[^.]+\.bindings\.)`)
)

// isLeftOpen reports whether a model may hold a fact that the bundle does not state.
func isLeftOpen(path, value string, want Facts) bool {
	if defaultBinding := binding.FindString(path); defaultBinding != "" {
		return value == cmp.Or(want[defaultBinding], "alpha")
	}
	return fromJuju.MatchString(path)
}

// asWritten returns the path of a relation as the bundle has it, which may leave out
// either endpoint or both.
func asWritten(path string, want Facts) string {
	one, other, _ := strings.Cut(strings.TrimPrefix(path, "relations."), " ")
	oneApp, _, _ := strings.Cut(one, ":")
	otherApp, _, _ := strings.Cut(other, ":")
	for _, shorter := range []string{relationPath(one, otherApp), relationPath(oneApp, other), relationPath(oneApp, otherApp)} {
		if want[shorter] != "" {
			return shorter
		}
	}
	return path
}

var setting = regexp.MustCompile(`^(?:applications|machines)\.[^.]+\.([a-z_]+)`)

// normalized gives each value one spelling, and drops the settings that are at their default.
func (f Facts) normalized() Facts {
	normal := Facts{}
	for path, value := range f {
		var key string
		if match := setting.FindStringSubmatch(path); match != nil {
			key = match[1]
		}
		switch key {
		case "channel":
			value = strings.TrimPrefix(value, "latest/")
		case "base":
			value = strings.TrimSuffix(value, "/stable")
		case "constraints":
			value = normalConstraints(value)
		case "storage":
			value = normalStorage(value)
		case "scale":
			path = strings.TrimSuffix(path, "scale") + "num_units"
		}
		if unset, ok := defaults[key]; !ok || value != unset {
			normal[path] = value
		}
	}
	return normal
}

var defaults = map[string]string{"constraints": "", "expose": "false", "trust": "false", "num_units": "0", "scale": "0"}

// normalConstraints leaves out the architecture that Juju adds to a deployment.
func normalConstraints(text string) string {
	var normal []string
	for _, constraint := range strings.Fields(bareSize.ReplaceAllString(inMebibytes(text), "${0}M")) {
		if constraint == "arch=amd64" {
			continue
		}
		if name, values, ok := strings.Cut(constraint, "="); ok {
			constraint = name + "=" + strings.Join(slices.Sorted(strings.SplitSeq(values, ",")), ",")
		}
		normal = append(normal, constraint)
	}
	slices.Sort(normal)
	return strings.Join(normal, " ")
}

// normalStorage leaves out a count of one, which is the default.
func normalStorage(text string) string {
	fields := slices.Sorted(strings.SplitSeq(inMebibytes(text), ","))
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "1" }), ",")
}

var (
	gibibytes = regexp.MustCompile(`\b\d+G\b`)
	bareSize  = regexp.MustCompile(`\b(mem|root-disk)=\d+\b`)
)

func inMebibytes(text string) string {
	return gibibytes.ReplaceAllStringFunc(text, func(size string) string {
		n, _ := strconv.Atoi(strings.TrimSuffix(size, "G")) // The pattern has matched digits.
		return fmt.Sprint(n*1024, "M")
	})
}
