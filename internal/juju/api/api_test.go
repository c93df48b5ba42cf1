package api_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// canned is a connection that gives one response to every call.
type canned struct {
	response string
	// onlyPOST makes it a controller from before charms could be PUT.
	onlyPOST bool
	uploads  []rpc.Upload
	bodies   []string
}

func (c *canned) Call(_ context.Context, _ string, _ int, _ string, _, reply any) error {
	return json.Unmarshal([]byte(c.response), reply)
}

func (*canned) Download(context.Context, string, io.Writer) error { return errors.ErrUnsupported }

func (c *canned) Upload(_ context.Context, u rpc.Upload) (rpc.Receipt, error) {
	if _, err := u.Body.Seek(0, io.SeekStart); err != nil {
		return rpc.Receipt{}, err
	}
	body, err := io.ReadAll(u.Body)
	c.uploads, c.bodies = append(c.uploads, u), append(c.bodies, string(body))
	if c.onlyPOST && u.Method != http.MethodPost {
		return rpc.Receipt{}, &rpc.Refusal{Status: http.StatusMethodNotAllowed}
	}
	return rpc.Receipt{Body: []byte(c.response)}, err
}

func (c *canned) client() api.Client {
	return api.Client{Caller: c, ModelUUID: "1234", Server: api.Server{Version: version.MustParse("3.6.14"), Facades: map[string][]int{
		"Annotations": {2}, "Application": {22}, "Bundle": {6}, "Charms": {7}, "Client": {8}, "MachineManager": {10}, "ModelConfig": {3}, "Secrets": {2}, "Storage": {7},
	}}}
}

func archiveOf(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func errorOf[T any](_ T, err error) error { return err }

func TestEmptyResponseIsNotTakenForAnEmptyModel(t *testing.T) {
	t.Parallel()
	c, ctx := (&canned{response: "{}"}).client(), t.Context()
	for name, err := range map[string]error{
		"status":      errorOf(c.Status(ctx)),
		"config":      errorOf(c.ModelConfig(ctx)),
		"annotations": errorOf(c.Annotations(ctx, []string{"machine-0"})),
		"settings":    errorOf(c.Settings(ctx, "db")),
		"charm":       errorOf(c.CharmInfo(ctx, "ch:db-1")),
		"filesystems": errorOf(c.Filesystems(ctx)),
		"volumes":     errorOf(c.Volumes(ctx)),
		"machines":    errorOf(c.AddMachines(ctx, make([]api.NewMachine, 1))),
		"units":       errorOf(c.AddUnits(ctx, "db", 1, nil)),
		"secret":      errorOf(c.CreateSecret(ctx, "key", "", nil)),
		"deploy":      c.Deploy(ctx, api.Deployment{}),
		"upload":      errorOf(c.UploadCharm(ctx, "db", 0, archiveOf("zip"))),
	} {
		if _, unreadable := errors.AsType[*rpc.Unreadable](err); !unreadable {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOneRefusedItemLeavesTheOthers(t *testing.T) {
	t.Parallel()
	c := &canned{response: `{"machines": [{"machine": "3"}, {"machine": "", "error": {"message": "no", "code": "not valid"}}]}`}
	added, err := c.client().AddMachines(t.Context(), make([]api.NewMachine, 2))
	want := []api.AddedMachine{{ID: "3"}, {Err: &rpc.Refusal{Call: "MachineManager.AddMachines", Message: "no", Code: "not valid"}}}
	if diff := cmp.Diff(want, added); err != nil || diff != "" {
		t.Errorf("got %v (-want +got):\n%s", err, diff)
	}
}

func TestAnnotateListsOnlyFailures(t *testing.T) {
	t.Parallel()
	for response, fails := range map[string]bool{`{"results": []}`: false, `{"results": [{}]}`: false, `{"results": [{"error": {"message": "no"}}]}`: true} {
		if err := (&canned{response: response}).client().Annotate(t.Context(), "machine-0", nil); (err != nil) != fails {
			t.Errorf("%s gave %v", response, err)
		}
	}
}

func TestValuesReadAsTheyWouldBeSet(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]api.Text{
		`9007199254740993`: "9007199254740993", `0.25`: "0.25", `1e+21`: "1000000000000000000000", `true`: "true",
		`null`: "", `"1e3"`: "1e3", `{"b": "2", "a": 1}`: "a=1 b=2",
	} {
		var got api.Text
		if err := json.Unmarshal([]byte(value), &got); err != nil || got != want {
			t.Errorf("%s reads as %q, %v", value, got, err)
		}
	}
}

func TestNewestCommonFacadeVersionIsSpoken(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		juju, facade string
		offered      []int
		want         int
	}{
		{"3.6.9", "Application", []int{19, 20, 21}, 20},
		{"3.6.20", "MachineManager", []int{10, 11}, 10},
		{"4.0.12", "MachineManager", []int{11}, 11},
		{"2.9.52", "Application", []int{13, 14, 15}, 0},
	} {
		server := api.Server{Version: version.MustParse(test.juju), Facades: map[string][]int{test.facade: test.offered}}
		if got := server.FacadeVersion(test.facade); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}

func TestCallToAMissingFacadeNamesIt(t *testing.T) {
	t.Parallel()
	_, err := new(canned).client().Spaces(t.Context())
	if err == nil || !strings.Contains(err.Error(), "no version of the Spaces API") {
		t.Errorf("got %v", err)
	}
}

func TestCharmIsPostedToAControllerThatTakesNoPut(t *testing.T) {
	t.Parallel()
	c := &canned{onlyPOST: true, response: `{"charm-url": "local:db-8"}`}
	url, err := c.client().UploadCharm(t.Context(), "db", 7, archiveOf("abc"))
	if err != nil || url != "local:db-8" || len(c.uploads) != 2 {
		t.Fatalf("got %q, %v, after %d uploads", url, err, len(c.uploads))
	}
	put, post := c.uploads[0], c.uploads[1]
	got := []string{put.Path, put.Header.Get("Juju-Curl"), post.Path, post.Query.Encode(), c.bodies[1]}
	// The SHA-256 of "abc" starts with ba7816b.
	want := []string{"model-1234/charms/db-ba7816b", "local:db-7", "model/1234/charms", "revision=7&schema=local&series=", "abc"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
