package charms

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestImageDetailsAreNeverCutShort(t *testing.T) {
	const head, tail = "registrypath: org/x:1.2\n#", "\nusername: ops\n"
	read := func(size int) ([]byte, error) {
		path := filepath.Join(t.TempDir(), "image.yaml")
		if err := os.WriteFile(path, []byte(head+strings.Repeat("x", size-len(head+tail))+tail), 0o600); err != nil {
			t.Fatal(err)
		}
		details, err := imageDetails("image.yaml", path)
		return details.Encode(), err
	}
	if details, err := read(maxImageDetails); err != nil || !strings.Contains(string(details), "username: ops") {
		t.Errorf("at the limit, got %q and %v; want the username", details, err)
	}
	if details, err := read(maxImageDetails + len(tail)); err == nil || !strings.Contains(err.Error(), "larger than the limit of 1 MiB") {
		t.Errorf("past the limit, got %q and %v; want a refusal", details, err)
	}
}
