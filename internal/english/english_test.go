package english_test

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/english"
)

func TestListsAndCountsAreWorded(t *testing.T) {
	for _, pair := range [][2]string{
		{english.Join(strings.Split("abcdefghijklmn", "")), "a, b, c, d, e, f, g, h, i, j, k, l and 2 more"},
		{english.Count(1, "unit"), "1 unit"},
		{english.Count(0, "unit"), "0 units"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
