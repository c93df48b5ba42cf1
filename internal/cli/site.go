package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/controller"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/site"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// siteFlag is -f, which fills in a command's other flags from a site file.
type siteFlag struct {
	paths   repeated
	flagSet *gnuflag.FlagSet
}

func (s *siteFlag) flags(f *gnuflag.FlagSet, of action) {
	s.flagSet = f
	usage := `A site file, whose keys are the long flags and "bundle"`
	if _, several := of.(repeatable); several {
		usage += "; repeat it for more models"
	}
	f.Var(&s.paths, "f", usage)
	f.Var(&s.paths, "site", "")
}

// apply reads the site file, if there is one, into flags that have been parsed.
// It returns the command's arguments, with the site's bundle if it needs one.
func (s *siteFlag) apply(info cmd.Info, args []string) ([]string, error) {
	if len(s.paths) == 0 {
		return args, nil
	}
	files, err := s.readAll()
	if err != nil {
		return nil, err
	}
	file := files[0]
	if err := applySettings(s.flagSet, forCommand(info.Name, file.Settings)); err != nil {
		return nil, err
	}
	if len(args) == 0 && strings.Contains(info.Args, "BUNDLE") {
		return file.Arguments(), nil
	}
	return args, nil
}

func (s *siteFlag) readAll() ([]*site.File, error) {
	var files []*site.File
	var errs []error
	for _, path := range s.paths {
		file, problems, err := site.Read(path, siteKeys())
		files, errs = append(files, file), append(errs, explainConfinement(err), wording.Err(problems))
	}
	return files, errors.Join(errs...)
}

// siteKeys returns the long flags of all commands, since they share a site file.
func siteKeys() []string {
	var keys []string
	for _, syntax := range syntaxes() {
		for _, flag := range syntax.Flags {
			if key, long := strings.CutPrefix(flag.Name, "--"); long && key != "site" {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// forCommand keeps "refresh" from lock. In a site file it is meant for deploy, and it
// would have lock pin revisions that nobody has tried.
func forCommand(name string, settings []site.Setting) []site.Setting {
	return filter.Keep(settings, func(s site.Setting) bool { return name != "lock" || s.Flag != "refresh" })
}

// applySettings sets the flags that a command has, beneath what was typed.
func applySettings(f *gnuflag.FlagSet, settings []site.Setting) error {
	isTypedOn := func(name string) bool { return isOn(f.Lookup(name)) && isTyped(f, name) }

	// Whether a flag is for this run is known only after the other settings.
	var first, last []site.Setting
	for _, setting := range settings {
		if neededFlags[setting.Flag] == nil {
			first = append(first, setting)
		} else {
			last = append(last, setting)
		}
	}
	var problems diag.List
	for _, setting := range slices.Concat(first, last) {
		flag := f.Lookup(setting.Flag)
		if flag == nil || isForAnotherRun(f, setting.Flag) || slices.ContainsFunc(beatenBy[setting.Flag], isTypedOn) {
			continue
		}
		if err := applySetting(flag.Value, setting, isTyped(f, setting.Flag)); err != nil {
			problems.Error(setting.At, diag.InvalidSiteSetting{Flag: setting.Flag, Cause: err.Error()})
		}
	}
	return wording.Err(problems)
}

// beatenBy maps a key of a site file to the flags that set it aside, if they are typed.
var beatenBy = map[string][]string{
	"confirm": {"no-prompt", "plan"},
	// To add to this list would widen a run that was meant to be narrow.
	"only":    {"only"},
	"out":     {"plan", "from-status"},
	"plan":    {"out", "from-status"},
	"quiet":   {"verbose"},
	"verbose": {"quiet"},
}

// neededFlags maps each flag that shapes one kind of run to the flags that ask for that kind.
var neededFlags = map[string][]string{
	"accept-status": {"wait", "order", "prune"},
	"out":           {"dry-run"},
	"retry":         {"wait", "order", "prune", "relate-when-ready"},
}

// isForAnotherRun reports whether a flag shapes a kind of run that this one could have
// asked to be, and did not. Typing such a flag is wrong usage, but a site file
// serves runs of both kinds.
func isForAnotherRun(f *gnuflag.FlagSet, name string) bool {
	couldAsk := false
	for _, asker := range neededFlags[name] {
		flag := f.Lookup(asker)
		if isOn(flag) {
			return false
		}
		couldAsk = couldAsk || flag != nil
	}
	return couldAsk
}

// isTyped reports whether a flag was on the command line, by its long or its short name.
func isTyped(f *gnuflag.FlagSet, name string) (typed bool) {
	wanted := f.Lookup(name)
	f.Visit(func(flag *gnuflag.Flag) { typed = typed || (wanted != nil && flag.Value == wanted.Value) })
	return typed
}

// isOn reports whether a command has a flag, and it is not at its default.
func isOn(flag *gnuflag.Flag) bool {
	return flag != nil && flag.Value.String() != flag.DefValue
}

func applySetting(value gnuflag.Value, setting site.Setting, typed bool) error {
	switch value := value.(type) {
	case *repeated:
		if setting.Flag == "map-machines" {
			setting.Values = withoutMapped(setting.Values, *value)
		}
		*value = slices.Concat(setting.Values, *value)
		return nil
	case *list:
		var own list
		// An empty list is an error, as it is on the command line.
		err := own.Set(strings.Join(setting.Values, ","))
		*value = slices.Concat(own, *value)
		return err
	}
	if len(setting.Values) == 0 {
		return errors.New("the key has no value")
	}
	if !setting.Single {
		return errors.New("the key takes a single value")
	}
	if typed {
		return checkSameModel(value, setting)
	}
	return setScalar(value, setting.Values[0])
}

// setScalar sets a flag, and reads a boolean as YAML spells it.
func setScalar(value gnuflag.Value, text string) error {
	if flag, ok := value.(interface{ IsBoolFlag() bool }); ok && flag.IsBoolFlag() {
		on, ok := bundle.ParseBool(text)
		if !ok {
			return errors.New("the value must be true or false")
		}
		text = strconv.FormatBool(on)
	}
	err := value.Set(text)
	if _, ok := errors.AsType[*strconv.NumError](err); ok {
		return errors.New("the value must be a whole number")
	}
	return err
}

// withoutMapped returns the entries of a site's --map-machines, without those for
// the bundle machines that the command line maps.
func withoutMapped(own, typed []string) []string {
	machineOf := func(entry string) string {
		machine, _, _ := strings.Cut(entry, "=")
		return strings.TrimSpace(machine)
	}
	mapped := map[string]bool{}
	for entry := range strings.SplitSeq(strings.Join(typed, ","), ",") {
		mapped[machineOf(entry)] = true
	}
	entries := strings.Split(strings.Join(own, ","), ",")
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "" || mapped[machineOf(entry)] })
}

// checkSameModel refuses a typed -m or -c that leads away from the site's model,
// since one site's bundle and passwords must not reach another by mistake. If the
// two name one model, it keeps all that either says of it.
func checkSameModel(value gnuflag.Value, setting site.Setting) error {
	typed, own := value.String(), setting.Values[0]
	switch setting.Flag {
	case "controller":
		if typed != own {
			return fmt.Errorf("the site file names %q, and -c names %q", own, typed)
		}
	case "model":
		name, ok := joinModelNames(own, typed)
		if !ok {
			return fmt.Errorf("the site file names %q, and -m names %q", own, typed)
		}
		return value.Set(name)
	}
	return nil
}

// joinModelNames returns the [CONTROLLER:][OWNER/]NAME that has the parts of both
// names, unless they differ in a part that both have.
func joinModelNames(a, b string) (string, bool) {
	aParts, bParts := modelNameParts(a), modelNameParts(b)
	joined := ""
	for i := range aParts {
		if aParts[i] != "" && bParts[i] != "" && aParts[i] != bParts[i] {
			return "", false
		}
		joined += cmp.Or(aParts[i], bParts[i])
	}
	return joined, true
}

// modelNameParts returns "CONTROLLER:", "OWNER/" and "NAME". Any may be empty.
func modelNameParts(text string) [3]string {
	prefix, name := controller.SplitModelName(text)
	if prefix != "" {
		prefix += ":"
	}
	owner, name := path.Split(name)
	return [3]string{prefix, owner, name}
}
