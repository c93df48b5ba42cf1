package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju/cmd/v3"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/export"
	rendering "github.com/juju-bundler/juju-bundler/internal/render"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

type exportCommand struct {
	options            export.Options
	dir                string
	showSecrets, force bool
}

func (*exportCommand) info() cmd.Info {
	return cmd.Info{
		Name:    "export",
		Purpose: "Print the model as a bundle.",
		Doc: `
The bundle pins every revision, and has only the options and model settings that
are set. The same model gives the same bytes. Warnings name most of what is left
out, such as empty machines. Secret values and uploaded files are left out too,
unless --out writes them to private files. It also writes a site file that maps
the machines.
`,
		Examples: `
    juju bundler export > bundle.yaml
    juju bundler export --name shop --out ./shop
`,
	}
}

func (x *exportCommand) flags(f *gnuflag.FlagSet, e *env) {
	e.modelFlags(f)
	f.StringVar(&x.options.Name, "name", "", "Export only the deployment that is on record under this name")
	f.StringVar(&x.dir, "out", "", "A directory for bundle.yaml, site.yaml and the private files")
	f.BoolVar(&x.showSecrets, "show-secrets", false, "Write secret values in the bundle itself")
	f.BoolVar(&x.force, "force", false, "Let --out overwrite files")
}

func (x *exportCommand) init(args []string, e *env) error {
	e.printsData = true
	if x.force && x.dir == "" {
		return errors.New("--force needs --out")
	}
	if x.dir == "-" {
		return errors.New("--out takes a directory; without it, the bundle goes to standard output")
	}
	if x.showSecrets && x.dir != "" {
		return errors.New("--show-secrets and --out cannot be given together: --out keeps secret values in private files")
	}
	if x.showSecrets {
		x.options.Secrets = export.InlineSecrets
	}
	if x.dir != "" {
		x.options.Secrets = export.IncludeSecrets
	}
	return cmd.CheckEmpty(args)
}

func (x *exportCommand) run(ctx context.Context, e *env) error {
	session, err := e.connect(ctx, readingModel)
	if err != nil {
		return err
	}
	if x.dir != "" {
		return x.writeDir(ctx, e, session)
	}
	exported, err := x.export(ctx, e, session, nil)
	if err != nil {
		return err
	}
	return printBundle(e, exported.Bundle, false)
}

func (x *exportCommand) export(ctx context.Context, e *env, session *converge.Session, save converge.Saver) (*export.Export, error) {
	exported, err := session.Export(ctx, x.options, save)
	if err != nil {
		return nil, err
	}
	if err := wording.Err(exported.Problems); err != nil {
		return nil, err
	}
	e.report.Problems(exported.Problems)
	return exported, nil
}

func (x *exportCommand) writeDir(ctx context.Context, e *env, session *converge.Session) (err error) {
	dir, err := openExportDir(x.dir)
	if err != nil {
		return fmt.Errorf("cannot write the export: %w", err)
	}
	defer func() { err = errors.Join(err, dir.close()) }()
	exported, err := x.export(ctx, e, session, dir.stage)
	if err != nil {
		return err
	}
	text, err := renderBundle(e, exported.Bundle, false)
	if err != nil {
		return err
	}
	downloads := len(dir.staged)
	err = dir.stageExport(exported, text)
	if err == nil {
		err = dir.commit(x.force)
	}
	if err != nil {
		return fmt.Errorf("cannot write the export: %w", err)
	}
	e.report.Note(fmt.Sprintf("Wrote bundle.yaml, site.yaml, %s and %s to %s.",
		english.Count(len(exported.Files), "secret value"), english.Count(downloads, "uploaded file"), x.dir))
	return nil
}

func printBundle(e *env, b *bundle.Bundle, origins bool, warnings ...*diag.Problem) error {
	text, err := renderBundle(e, b, origins, warnings...)
	if err != nil {
		return err
	}
	return e.print(text)
}

// renderBundle reports the caller's warnings with its own, so that all are in line order.
func renderBundle(e *env, b *bundle.Bundle, origins bool, warnings ...*diag.Problem) ([]byte, error) {
	text, problems := rendering.Bundle(b, origins)
	e.report.Problems(append(problems, warnings...))
	return text, converge.Refusal(problems)
}
