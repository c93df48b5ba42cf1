package charms_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

const (
	localMetadata = "{name: a, summary: s, description: d, series: [jammy]}"
	localHook     = "#!/bin/sh\n"
)

var localFiles = map[string]string{"metadata.yaml": localMetadata, "hooks/install": localHook}

// releasedDigest is the first release's digest of localFiles, packed with these modes.
func releasedDigest(hookMode, metadataMode string) string {
	hashed := fmt.Sprintf("\"hooks/install\" %s %d\n%s\"metadata.yaml\" %s %d\n%s",
		hookMode, len(localHook), localHook, metadataMode, len(localMetadata), localMetadata)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(hashed)))
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// recordWith returns a record as the first release stored it, with one digest.
func recordWith(t *testing.T, digest string) record.Record {
	t.Helper()
	r, err := record.Parse(map[string]string{
		"bundler-charm-local%3Aa-10": fmt.Sprintf(`{"version":1,"charm":{"url":"local:a-10","digest":%q}}`, digest),
	})
	if err != nil || len(r.Damaged) > 0 {
		t.Fatalf("cannot read the record: %v, with %v damaged", err, r.Damaged)
	}
	return r
}

func TestRecordedDigestDecidesARefresh(t *testing.T) {
	dir := writeFiles(t, localFiles)
	archive := filepath.Join(writeFiles(t, map[string]string{"a.charm": string(loadtest.Zip(t, localFiles))}), "a.charm")
	ofDir, ofArchive, other := releasedDigest("744", "644"), releasedDigest("666", "666"), releasedDigest("755", "644")
	const kept, unverified, refreshed = "a ", "unverified a ", "refresh to a "
	for _, c := range []struct {
		name, path, recorded string
		want, withRefresh    string
	}{
		{"a released digest of the same directory", dir, ofDir, kept, kept},
		{"a released digest that differs from the directory", dir, other, unverified, refreshed},
		{"our digest of the same directory", dir, ofDir + "+dir", kept, kept},
		{"our digest of another directory", dir, other + "+dir", refreshed, refreshed},
		{"a digest of the same archive", archive, ofArchive, kept, kept},
		{"a digest of another archive", archive, other, refreshed, refreshed},
		{"our digest of a directory with the archive's files", archive, ofArchive + "+dir", kept, kept},
	} {
		t.Run(c.name, func(t *testing.T) {
			snapshot := modeltest.Parse(t, "applications: {a: {local: true}}")
			snapshot.Record = recordWith(t, c.recorded)
			for consent, want := range map[charms.Consent]string{{}: c.want, {Refresh: true}: c.withRefresh} {
				got, choice := outcome(t, store, request(t, fmt.Sprintf("a: {charm: %q}", c.path), snapshot, consent))
				if !strings.HasPrefix(got, want) {
					t.Fatalf("with %+v: got %q, want %q", consent, got, want)
				}
				// Only an upload writes a digest, so a kept charm must have nothing to upload.
				if uploads := choice.Files != nil && choice.URL == ""; uploads != (want == refreshed) {
					t.Errorf("with %+v: uploads is %t", consent, uploads)
				}
			}
		})
	}
}

func TestNewApplicationReusesWhatTheFirstReleaseUploaded(t *testing.T) {
	snapshot := modeltest.Parse(t, "applications: {other: {local: true}}")
	snapshot.Applications["other"].Charm.URL = "local:a-10"
	snapshot.Record = recordWith(t, releasedDigest("744", "644"))
	got, choice := outcome(t, store, request(t, fmt.Sprintf("a: {charm: %q}", writeFiles(t, localFiles)), snapshot, charms.Consent{}))
	if choice == nil || choice.URL != "local:a-10" {
		t.Errorf("got %s as %+v, want the charm that the model has", got, choice)
	}
}

func TestCharmThatCannotBePackedStillHasItsName(t *testing.T) {
	source := writeFiles(t, map[string]string{"metadata.yaml": localMetadata})
	b := loadtest.MustLoad(t, fmt.Sprintf("applications: {web: {charm: %q}}", source))
	if got := charms.Names(b)["web"]; got != "a" {
		t.Errorf("got name %q, want a", got)
	}
}
