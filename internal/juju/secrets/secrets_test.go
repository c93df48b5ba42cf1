package secrets_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/secrets"
)

const (
	id   = "9m4e2mr0ui3e8a215n4g"
	uuid = "11111111-2222-4333-8444-555555555555"
)

func TestURIsParseAsTheVectorsSay(t *testing.T) {
	for _, row := range vectortest.Read(t, "names.tsv") {
		if row["kind"] != "secret" {
			continue
		}
		if uri, err := secrets.ParseURI(row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", uri.String())
		}
	}
}

func TestEveryFormOfURIParses(t *testing.T) {
	for text, want := range map[string]secrets.URI{
		id:                            {ID: id},
		"secret:" + id:                {ID: id},
		"secret://" + uuid + "/" + id: {SourceUUID: uuid, ID: id},
	} {
		if uri, err := secrets.ParseURI(text); err != nil || *uri != want {
			t.Errorf("%q: got %v and error %v", text, uri, err)
		}
	}
}

func TestParseURIRefusesWithoutQuoting(t *testing.T) {
	for _, text := range []string{"hunter2", "secret:" + id + "0", "secret://" + id, "secret:" + strings.Repeat("z", 20), uuid + "/"} {
		if _, err := secrets.ParseURI(text); err == nil || strings.Contains(err.Error(), text) {
			t.Errorf("%q: got error %v", text, err)
		}
	}
}

func TestSecretIsLocalUnlessOfAnotherModel(t *testing.T) {
	for source, want := range map[string]bool{"": true, uuid: true, "another": false} {
		if got := (&secrets.URI{SourceUUID: source, ID: id}).IsLocal(uuid); got != want {
			t.Errorf("%q: got %t, want %t", source, got, want)
		}
	}
}

func TestChecksumCoversTheContentAsJSON(t *testing.T) {
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(`{"key":"aGk=","password":"Pz8+Pw=="}`)))
	if got := secrets.Checksum(map[string]string{"password": "Pz8+Pw==", "key": "aGk="}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnyURIReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		letters := make([]byte, len(id))
		for i := range letters {
			letters[i] = "0123456789abcdefghijklmnopqrstuv"[r.IntN(32)]
		}
		checkRoundTrip(t, &secrets.URI{SourceUUID: []string{"", uuid}[r.IntN(2)], ID: string(letters)})
	}
}

func FuzzParseURI(f *testing.F) {
	f.Add(id)
	f.Add("secret://" + uuid + "/" + id)
	f.Fuzz(func(t *testing.T, text string) {
		if uri, err := secrets.ParseURI(text); err == nil {
			checkRoundTrip(t, uri)
		}
	})
}

func checkRoundTrip(t *testing.T, uri *secrets.URI) {
	t.Helper()
	if again, err := secrets.ParseURI(uri.String()); err != nil || *again != *uri {
		t.Fatalf("%s is read back as %v, with error %v", uri, again, err)
	}
}
