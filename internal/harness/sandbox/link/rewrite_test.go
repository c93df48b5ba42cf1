package link

import (
	"strings"
	"testing"
)

func TestRewritingChangesOnlyStringValues(t *testing.T) {
	const (
		reply = `{"request-id":1,"response":{"a1":[{"size":18446744073709551615,"tag":"a1-a1"},"\u00611",null,true]}}`
		want  = `{"request-id":1,"response":{"a1":[{"size":18446744073709551615,"tag":"a\"-a\""},"a\"",null,true]}}`
	)
	if got := string(rewritten([]byte(reply), strings.NewReplacer("1", `"`))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
