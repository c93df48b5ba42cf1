package charmhub

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestLookUpAsksForOneRevisionAndChecksEachPlaceForAnError(t *testing.T) {
	t.Parallel()
	const query = `/hub/v2/charms/refresh {"context":[],"actions":[{"action":"install","instance-key":"db","name":"db","revision":7,"base":null}],` +
		`"fields":["actions-yaml","bases","config-yaml","download","metadata-yaml","name","resources","revision","type"]}`
	for _, test := range []struct {
		status      int
		reply, want string
	}{
		{200, `{"results": [{"charm": {"metadata-yaml": "name: db"}}]}`, "name: db"},
		{200, `{"results": [{"error": {"message": "no such revision"}}]}`, "no such revision"},
		{200, `{"error-list": [{"message": "bad field"}], "results": []}`, "bad field"},
		{200, `{"results": []}`, "but got 0"},
		{200, `<html>`, "cannot read Charmhub's reply"},
		{503, `{"results": [{"charm": {}}]}`, "503 Service Unavailable"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, err := io.ReadAll(r.Body); err != nil || r.URL.Path+" "+string(body) != query {
				t.Errorf("it asked %s %s (%v)", r.URL.Path, body, err)
			}
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.reply)
		}))
		revision, err := LookUp(t.Context(), server.URL+"/hub", Query{Name: "db", Revision: new(7)})
		if got := fmt.Sprint(revision.MetadataYAML, err); !strings.Contains(got, test.want) {
			t.Errorf("%s gave %q", test.reply, got)
		}
		server.Close()
	}
}
