package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

const updateStorage = "Application.UpdateApplicationStorage"

func dbStorage(directives string) string {
	return `{"storage-updates":[{"application-tag":"application-db","storage-constraints":{` + directives + `}}]}`
}

func TestAStorageUpdateResetsWhatItLeavesOut(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.deployDB()
	for _, step := range []struct{ given, want string }{
		{`"data":{"pool":"tmpfs","size":2048}`, `{"pool":"tmpfs","size":2048,"count":1}`},
		{`"data":{"pool":"loop"}`, `{"pool":"loop","size":1024,"count":1}`},
		{``, `{"pool":"rootfs","size":1024,"count":1}`},
	} {
		c.expect(updateStorage, dbStorage(step.given), succeeded)
		c.expect("Application.GetApplicationStorage", dbTag, step.want)
	}
}

func TestARefusedStorageUpdateChangesNothing(t *testing.T) {
	c, _ := newSite(t, state.Machines).as(state.Write)
	c.expect(updateStorage, dbStorage(``), `"code":"not found"`)
	c.expect(updateStorage, `{"storage-updates":[{"application-tag":"unit-db-0"}]}`, `"error":{`)
	c.deployDB()
	c.expect(updateStorage, dbStorage(`"data":{"size":2048},"logs":{}`), "cannot update storage constraints: ", "no store called", `"code":"not supported"`)
	c.expect(updateStorage, dbStorage(`"data":{"count":2}`), "storage is singular")
	c.expect(updateStorage, dbStorage(`"data":{"pool":"absent"}`), `"code":"not found"`)
	c.expect("Application.DestroyApplication", `{"applications":[{"application-tag":"application-db"}]}`, `"info"`)
	c.expect(updateStorage, dbStorage(`"data":{"size":2048}`), "not alive")
	c.expect("Application.GetApplicationStorage", dbTag, `{"pool":"persistent","size":1024,"count":1}`)
}

func TestAStorageUpdateNeedsAWriterAndHeedsNoBlock(t *testing.T) {
	s := newSite(t, state.Machines)
	reader, _ := s.as(state.Read)
	writer, _ := s.as(state.Write)
	writer.deployDB()
	reader.expect(updateStorage, dbStorage(``), denied)
	writer.expect("Block.SwitchBlockOn", `{"type":"BlockChange"}`, `{}`)
	writer.expect(updateStorage, dbStorage(``), succeeded)
}

func TestKubernetesStorageKeepsItsProvider(t *testing.T) {
	c, _ := newSite(t, state.Kubernetes).as(state.Write)
	c.deployDB()
	c.expect(updateStorage, dbStorage(`"data":{"pool":"tmpfs"}`), "cannot change the provider type")
	c.expect(updateStorage, dbStorage(`"data":{"pool":"kubernetes","size":2048}`), succeeded)
}

func TestOlderReleasesCannotUpdateStorage(t *testing.T) {
	for _, release := range []string{"3.1", "3.3", "3.5", "3.6.0"} {
		t.Run(release, func(t *testing.T) {
			c, _ := newSiteOf(t, release, state.Machines).as(state.Write)
			c.expect(updateStorage, dbStorage(``), "not implemented: no such request")
		})
	}
}
