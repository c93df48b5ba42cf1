package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// table lays out the medians in Markdown.
func table(rows []row) string {
	var text strings.Builder
	text.WriteString("| Work | Baseline | Ratio of times | Time | Calls (writes) | Memory |\n|---|---|---|---|---|---|\n")
	for _, r := range rows {
		subject, baseline := typical(r.subject), typical(r.baseline)
		s, b := describe(subject), describe(baseline)
		fmt.Fprintf(&text, "| %s | %s | %.2f | %s / %s | %s / %s | %s / %s |\n", r.name, r.baselineName,
			subject.elapsed.Seconds()/baseline.elapsed.Seconds(), s.time, b.time, s.calls, b.calls, s.memory, b.memory)
	}
	return text.String()
}

type description struct{ time, calls, memory string }

func describe(s sample) description {
	return description{seconds(s.elapsed), fmt.Sprintf("%d (%d)", s.calls, s.writes), thousands(int(s.peak>>20)) + " MiB"}
}

// typical takes the median of each measure by itself.
func typical(samples []sample) sample {
	return sample{
		elapsed: median(samples, func(s sample) time.Duration { return s.elapsed }),
		calls:   median(samples, func(s sample) int { return s.calls }),
		writes:  median(samples, func(s sample) int { return s.writes }),
		peak:    median(samples, func(s sample) int64 { return s.peak }),
	}
}

func median[T ~int | ~int64](samples []sample, of func(sample) T) T {
	values := make([]T, len(samples))
	for i, s := range samples {
		values[i] = of(s)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func seconds(d time.Duration) string {
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
