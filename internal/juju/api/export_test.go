package api_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
)

func TestRealExportsAreRead(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"doctor-cos-export.yaml", "openstack-yoga-jammy-ovn.yaml"} {
		export, err := os.ReadFile(bundletest.CorpusPath(t, "exports/"+name))
		if err != nil {
			t.Fatal(err)
		}
		response, err := json.Marshal(map[string]string{"result": string(export)})
		if err != nil {
			t.Fatal(err)
		}
		read, err := (&canned{response: string(response)}).client().Export(t.Context())
		relations := read.Relations
		if got := read.Applications["prometheus"].Storage["database"]; strings.Contains(name, "cos") && got != "kubernetes,1,1024M" {
			t.Errorf("%s: prometheus has the storage %q", name, got)
		}
		if want := strings.Count(string(export), "\n- - "); err != nil || want == 0 || len(relations) != want {
			t.Errorf("%s: got %d relations and error %v, want %d", name, len(relations), err, want)
		}
		for _, ends := range relations {
			if !strings.Contains(ends[0], ":") || !strings.Contains(ends[1], ":") {
				t.Errorf("%s: %q lacks an endpoint", name, ends)
			}
		}
	}
}
