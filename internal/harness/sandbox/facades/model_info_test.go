package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

const modelTag = `{"entities":[{"tag":"model-UUID"}]}`

func TestModelInfoGivesEachReleasesVersion(t *testing.T) {
	for release, version := range map[string]string{"3.1": "3.1.10", "3.3": "3.3.7", "3.5": "3.5.5", "3.6.0": "3.6.0", "3.6": "3.6.14"} {
		t.Run(release, func(t *testing.T) {
			_, ctl := newSiteOf(t, release, state.Machines).as(state.Read)
			ctl.expect("ModelManager.ModelInfo", modelTag, `"supported-features":[{"name":"juju"`, `"version":"`+version+`"}]`)
		})
	}
}

func TestModelInfoGivesTheClustersVersion(t *testing.T) {
	model, ctl := newSite(t, state.Kubernetes).as(state.Read)
	ctl.expect("ModelManager.ModelInfo", modelTag, `"type":"caas"`, `{"name":"k8s-api"`, `"version":"1.32.0"}]`)
	model.expect("ModelManager.ModelInfo", modelTag, "not supported for model API connection")
}

func TestModelInfoShowsMoreWithMoreAccess(t *testing.T) {
	s := newSite(t, state.Machines)
	_, reader := s.as(state.Read)
	model, writer := s.as(state.Write)
	_, admin := s.as(state.Admin)
	model.deployDB()
	reader.expect("ModelManager.ModelInfo", modelTag, `"access":"read"}],"machines":null`)
	writer.expect("ModelManager.ModelInfo", modelTag, `"machines":[{"id":"0"`)
	admin.expect("ModelManager.ModelInfo", modelTag, `"user":"admin"`, `"user":"may-read"`)

	other, err := s.controller.AddModel("other", state.Machines, map[string]string{"charmhub-url": "http://127.0.0.1:1"})
	s.ok(err)
	otherTag := `{"entities":[{"tag":"model-` + other.UUID + `"}]}`
	admin.expect("ModelManager.ModelInfo", otherTag, `{"error":{"message":"permission denied"`)
	s.controller.RemoveModel(other.UUID)
	admin.expect("ModelManager.ModelInfo", otherTag, `{"error":{"message":"permission denied"`)
}
