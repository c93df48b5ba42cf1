package testbed

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestSavedFramesHoldNoCredential(t *testing.T) {
	t.Parallel()
	for frame, kept := range map[string]string{
		`{"params": {"auth-tag": "user-ann", "credentials": "hunter2", "macaroons": [[{"s64": "hunter2"}]]}}`: "user-ann",
		`{"params": {"client-id": "ci", "client-secret": "hunter2"}}`:                                         "ci",
		`{"request-id": 3, "response": {"session-token": "hunter2"}}`:                                         `"request-id":3`,
		`{"response": {"user-code": "hunter2", "verification-uri": "https://id.example/?code=hunter2"}}`:      "user-code",
		`{"response": {"bakery-discharge-required": {"m": {"s64": "hunter2"}}}}`:                              "bakery",
		`{"response": {"config": {"cloudinit-userdata": {"value": "hunter2"}, "type": {"value": "maas"}}}}`:   "maas",
		`{"response": {"application": "web", "config": {"port": {"value": 9007199254740993}}}}`:               "9007199254740993",
		`{"error": "cannot reach http://ann:hunter2@proxy.example"}`:                                          "proxy.example",
		`<html>hunter2`: removed,
	} {
		saved, err := json.Marshal(withoutCredentials([]byte(frame)))
		if err != nil || strings.Contains(string(saved), "hunter2") || !strings.Contains(string(saved), kept) {
			t.Errorf("%s is saved as %s, %v", frame, saved, err)
		}
	}
}
