package charm_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

func TestImageDetailsEncodeAsJujusClientDoes(t *testing.T) {
	for _, c := range []struct{ input, yaml, json string }{
		{
			"registrypath: org/db:1",
			"registrypath: org/db:1\nusername: \"\"\npassword: \"\"\n",
			`{"ImageName":"org/db:1","username":"","password":""}`,
		}, {
			"\uFEFF" + `{"region": "r", "Password": "p", "Username": "u", "auth": "a", "ImageName": "db"}`,
			"registrypath: db\nauth: a\nusername: u\npassword: p\nregion: r\n",
			`{"ImageName":"db","auth":"a","username":"u","password":"p","region":"r"}`,
		},
	} {
		details, err := charm.UnmarshalDockerResource([]byte(c.input))
		checkParsed(t, c.input, marshalYAML(t, details), err, c.yaml)
		encoded, err := json.Marshal(details)
		checkParsed(t, c.input, string(encoded), err, c.json)
	}
}

func TestFaultyImageDetailsAreNotQuoted(t *testing.T) {
	if _, err := charm.UnmarshalDockerResource([]byte("hunter2")); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got error %v", err)
	}
}

func TestRegistryPathMustBeAnImageReference(t *testing.T) {
	for path, valid := range map[string]bool{
		"db": true, "localhost:5000/org/db:1.2": true, "db@sha256:" + strings.Repeat("0a", 32): true,
		"": false, "Org/Db": false, "./db.yaml": false, "db@sha256:0a": false,
	} {
		if err := charm.ValidateDockerRegistryPath(path); (err == nil) != valid {
			t.Errorf("%q: got %v, want valid=%t", path, err, valid)
		}
	}
}

func TestFingerprintIsSHA384(t *testing.T) {
	fingerprint, err := charm.GenerateFingerprint(strings.NewReader("abc"))
	checkParsed(t, "abc", fingerprint.String(), err,
		"cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed8086072ba1e7cc2358baeca134c825a7")
}

func checkImageReadsBack(t *testing.T, want charm.DockerImageDetails) {
	t.Helper()
	text := marshalYAML(t, want)
	got, err := charm.UnmarshalDockerResource([]byte(text))
	checkParsed(t, text, got, err, want)
}

func TestAnyImageDetailsReadBack(t *testing.T) {
	for r := range trials() {
		text := func() string { return pick(r, "", "no", "0755", "null", "a: b", "é\n", `"`) }
		checkImageReadsBack(t, charm.DockerImageDetails{RegistryPath: text(), Auth: text(), Username: text(), Password: text(), Region: text()})
	}
}

func FuzzImageDetails(f *testing.F) {
	f.Add([]byte("registrypath: org/db:1\nusername: u\npassword: 0755\n"))
	f.Add([]byte(`{"ImageName": "db", "Username": "u", "Password": "p", "email": "u@example.com"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if details, err := charm.UnmarshalDockerResource(data); err == nil && charm.ValidateDockerRegistryPath(details.RegistryPath) == nil {
			checkImageReadsBack(t, details)
		}
	})
}
