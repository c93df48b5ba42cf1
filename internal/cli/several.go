package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/site"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// This file sets up a command that has -f more than once. Each file gets a copy of the
// command, with the typed flags and its own, and the command runs the copies' deployments.

// repeatable is an action that takes several site files.
type repeatable interface {
	action
	// another returns one of the same kind, with nothing set.
	another() action
}

// ownFlags describe one bundle or one model. If they were typed for several, one
// site's overlay or password would reach them all.
var ownFlags = []string{
	"abandon", "base", "channel", "device", "drop-entry", "except", "from-status", "map-machines", "model", "name",
	"only", "order", "overlay", "revision", "set", "skip-actions", "storage", "switch", "target", "var",
}

// runFlags hold for the whole run, whichever file has them.
var runFlags = []string{
	"confirm", "debug", "dry-run", "format", "log-file", "logging-config", "no-browser-login", "out", "plan", "quiet", "show-log", "timeout", "verbose", "wait",
}

// siteOrigin is the site file that a copy of a command is for.
type siteOrigin struct {
	path string
	// name is the deployment's, if the file gives one. Not every command has a flag for it.
	name string
}

func (c *command) initSeveral(args []string) error {
	first, several := c.action.(repeatable)
	if !several {
		return fmt.Errorf("%s takes only one site file", c.action.info().Name)
	}
	typed := c.site.flagSet
	if err := checkTypedForSeveral(typed, args); err != nil {
		return err
	}
	files, err := c.site.readAll()
	if err != nil {
		return err
	}
	shared, err := sharedSettings(typed, files)
	if err != nil {
		return err
	}
	var errs []error
	for i, file := range files {
		member := &command{action: first.another()}
		errs = append(errs, member.initMember(typed, c.site.paths[i], file, shared))
		c.env.members, c.env.deployments = append(c.env.members, &member.env), append(c.env.deployments, member.env.deployments...)
		if i == 0 {
			// It has the flags of the whole run, as they all do.
			c.action, c.env.preview = member.action, member.env.preview
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return errors.Join(c.env.deployments.checkStandardInput(), applySettings(typed, shared))
}

func checkTypedForSeveral(typed *gnuflag.FlagSet, args []string) error {
	if len(args) > 0 {
		return errors.New("with several site files, each names its own bundle, and none can be given as an argument")
	}
	for _, name := range ownFlags {
		if isTyped(typed, name) {
			return fmt.Errorf("--%s is for one model, and cannot be given with several site files; give -f once", name)
		}
	}
	return nil
}

// sharedSettings returns the files' settings of runFlags, on which they must agree unless the flag is typed.
func sharedSettings(typed *gnuflag.FlagSet, files []*site.File) ([]site.Setting, error) {
	var shared []site.Setting
	var problems diag.List
	for _, file := range files {
		for _, setting := range filter.Keep(file.Settings, isOfRun) {
			earlier := slices.IndexFunc(shared, func(s site.Setting) bool { return s.Flag == setting.Flag })
			switch {
			case earlier < 0:
				shared = append(shared, setting)
			case typed.Lookup(setting.Flag) != nil && !isTyped(typed, setting.Flag) && !slices.Equal(shared[earlier].Values, setting.Values):
				problems.Error(setting.At, diag.SiteFilesDisagree{Flag: setting.Flag, OtherAt: shared[earlier].At})
			}
		}
	}
	return shared, wording.Err(problems)
}

func isOfRun(s site.Setting) bool { return slices.Contains(runFlags, s.Flag) }

func (c *command) initMember(typed *gnuflag.FlagSet, path string, file *site.File, shared []site.Setting) error {
	f := gnuflag.NewFlagSet("", gnuflag.ContinueOnError)
	c.SetFlags(f)
	if err := copyTyped(typed, f); err != nil {
		return err
	}
	_, own := filter.Split(file.Settings, isOfRun)
	if err := applySettings(f, slices.Concat(shared, own)); err != nil {
		return err
	}
	c.env.site, c.env.label = siteOrigin{path: path, name: file.Value("name")}, c.env.model
	err := c.initAction(file.Arguments())
	switch {
	case c.env.model == "":
		// It would go to whichever model happens to be current.
		err = errors.New("it has no model, which each of several site files needs")
	case isOn(f.Lookup("from-status")):
		err = errors.New("from-status is for one model, and cannot be used with several site files")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// copyTyped sets the flags that were typed, as if they had been typed again.
func copyTyped(from, to *gnuflag.FlagSet) (err error) {
	from.Visit(func(flag *gnuflag.Flag) {
		// Of the flags that can be repeated, only -f itself may be typed here.
		if _, isSite := flag.Value.(*repeated); !isSite && to.Lookup(flag.Name) != nil {
			err = errors.Join(err, to.Set(flag.Name, flag.Value.String()))
		}
	})
	return err
}

func (all deployments) checkStandardInput() error {
	var sources []string
	for _, d := range all {
		sources = append(sources, d.sources()...)
	}
	return checkReadOnce(sources)
}
