package main

import (
	"strings"
	"testing"
	"time"
)

func TestTableShowsMediansAndTheirRatio(t *testing.T) {
	got := table([]row{{
		name: "Quick", baselineName: "Slow",
		subject:  []sample{{time.Second, 70, 0, 60 << 20, 0}, {2 * time.Second, 72, 0, 62 << 20, 0}},
		baseline: []sample{{90 * time.Second, 300, 200, 1 << 20, 0}, {10 * time.Second, 310, 200, 1200 << 20, 0}, {15 * time.Second, 305, 200, 1100 << 20, 0}},
	}})
	const want = `
| Quick | Slow | 0.10 | 1.50 s / 15.00 s | 71 (0) / 305 (200) | 61 MiB / 1,100 MiB |
`
	if !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant it to end:%s", got, want)
	}
}
