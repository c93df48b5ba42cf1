package export

import (
	"path"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Upload is a resource that was uploaded, so that only the controller has it.
type Upload struct {
	Application string
	Meta        charm.ResourceMeta
	// Fingerprint is empty if the upload never arrived, and on some releases of Juju 4.
	Fingerprint string
}

// IsImage reports whether it only names an image, and perhaps a registry's password.
func (u Upload) IsImage() bool {
	return u.Meta.Type == charm.TypeContainerImage
}

// Path says where the bundle has its file, which may hold a key or a licence. Juju
// takes only a file that has the extension which the charm declares.
func (u Upload) Path() string {
	extension := path.Ext(u.Meta.Path)
	if u.IsImage() {
		extension = ".yaml"
	}
	return path.Join(SecretsDir, u.Application, "resources", fileName(u.Meta.Name+extension))
}

// Download is how the controller answered a request for an upload.
type Download struct {
	// Refusal is why it did not hand the upload over.
	Refusal error
	// Image is set for an image. A file has been saved at its Path.
	Image charm.DockerImageDetails
}

// Uploads lists those that an export can state, once they have been downloaded.
func Uploads(s *model.Snapshot, opts Options) []Upload {
	var wanted []Upload
	for _, name := range choose(s, opts.Name).Applications {
		for _, upload := range uploadsOf(s.Applications[name]) {
			if upload.Fingerprint != "" && (upload.IsImage() || opts.Secrets == IncludeSecrets) {
				wanted = append(wanted, upload)
			}
		}
	}
	return wanted
}

func uploadsOf(live *model.Application) []Upload {
	var uploads []Upload
	for name, resource := range natural.All(live.Settings.Resources) {
		if resource.Uploaded {
			uploads = append(uploads, Upload{Application: live.Name, Meta: live.Settings.DeclaredResources[name], Fingerprint: resource.Fingerprint})
		}
	}
	return uploads
}

// setUploads states each uploaded resource as an image or a file, where it can.
func (w *valueWriter) setUploads(app *bundle.Application, live *model.Application) diag.List {
	var problems diag.List
	var needFiles []string
	for _, upload := range uploadsOf(live) {
		name := upload.Meta.Name
		download := w.downloads[upload]
		image := download.Image
		switch {
		case download.Refusal != nil:
			problems.Warn(diag.Pos{}, diag.ResourceNotDownloaded{Application: app.Name, Resource: name, Cause: download.Refusal.Error()})
		case upload.Fingerprint == "" || (upload.IsImage() && !image.HasFingerprint(upload.Fingerprint)):
			problems.Warn(diag.Pos{}, diag.ResourceNotComparable{Application: app.Name, Resource: name, Image: image.RegistryPath})
		case upload.IsImage() && image.IsBareReference():
			app.Resources[name] = bundle.Resource{Source: image.RegistryPath}
		case w.policy != IncludeSecrets:
			needFiles = append(needFiles, name)
		default:
			app.Resources[name] = bundle.Resource{Source: "./" + upload.Path()}
			if upload.IsImage() {
				w.files[upload.Path()] = sensitive.Secret(string(image.Encode()))
			}
		}
	}
	if len(needFiles) > 0 {
		problems.Warn(diag.Pos{}, diag.ResourcesNotExported{Application: app.Name, Resources: needFiles})
	}
	return problems
}
