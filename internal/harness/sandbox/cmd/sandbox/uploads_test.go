package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnUploadIsChecked(t *testing.T) {
	large := strings.Repeat("x", 5<<20)
	for release, want := range map[string]struct{ mismatch, image, largeImage string }{
		"3.6": {"hash mismatch", "200 ", "200 "},
		"4.0": {"unexpected hash", "unexpected hash", "exceeds maximum size"},
	} {
		t.Run(release, func(t *testing.T) {
			sh := newShellOf(t, release, map[string]string{
				"db/metadata.yaml":  charmWithResource["db/metadata.yaml"],
				"web/metadata.yaml": "{name: web, resources: {img: {type: oci-image}}}",
			})
			p := sh.deployWithResource()
			sh.run("sandbox publish-charm web", "juju deploy web")
			data, img := p.resourceURL("db", "data"), p.resourceURL("web", "img")
			put := func(url, filename, body, hashed string, wants ...string) {
				t.Helper()
				p.fetch(p.controllerTLS(), http.MethodPut, url, body, p.uploadHeader(filename, hashed), wants...)
			}
			put(data, "data", "", "", "200 ", `"size":0`)
			put(data, "data", large, large, "200 ", `"size":5242880`)
			put(data, "data", large+"a", large+"b", "500 ", want.mismatch)
			put(data, "data.txt", "a", "a", "500 ", "incorrect extension")
			put(img, "any.yaml", "registrypath: a", "other", want.image)
			padded := "registrypath: a #" + large[:1<<20]
			put(img, "any.yaml", padded, padded, want.largeImage)
		})
	}
}

func TestADownloadDeploysAsALocalCharm(t *testing.T) {
	for _, release := range []string{"3.1", "3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			sh := newShellOf(t, release, charmWithResource)
			sh.run("sandbox publish-charm db")
			h := sh.hub()
			if err := os.WriteFile(filepath.Join(sh.dir, "db.charm"), h.fetch(h.lookUp("db", onNoble).Download), 0o600); err != nil {
				t.Fatal(err)
			}
			sh.run("sandbox charmhub --off", "juju deploy ./db.charm")
			sh.expect("juju status --format json", `"charm-origin":"local"`)
		})
	}
}
