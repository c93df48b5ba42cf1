package main

import (
	"strings"
	"testing"
	"time"
)

func TestTableShowsMediansAndTheirRatio(t *testing.T) {
	got := table("Stock", []*row{
		{
			name:    "Both",
			other:   []sample{{90 * time.Second, 300, 200, 1 << 20, 0}, {10 * time.Second, 310, 200, 1200 << 20, 0}, {12 * time.Second, 305, 200, 1100 << 20, 0}},
			bundler: []sample{{time.Second, 70, 0, 60 << 20, 0}, {2 * time.Second, 72, 0, 62 << 20, 0}},
		},
		{name: "Alone", bundler: []sample{{250 * time.Millisecond, 9, 1, 80 << 20, 0}}},
	})
	const want = `
| Both | 12.00 s | 1.50 s | 8.00 | 305 (200) | 71 (0) | 1,100 MiB | 61 MiB |
| Alone | not run | 0.25 s | - | - | 9 (1) | - | 80 MiB |
`
	if !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant it to end:%s", got, want)
	}
}
