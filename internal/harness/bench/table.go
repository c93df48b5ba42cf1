package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// table lays out the medians in Markdown.
func table(otherName string, rows []*row) string {
	var text strings.Builder
	fmt.Fprintf(&text, "| Work | %s | Bundler | Times faster | %[1]s calls (writes) | Bundler calls (writes) | %[1]s memory | Bundler memory |\n", otherName)
	text.WriteString("|---|---|---|---|---|---|---|---|\n")
	for _, r := range rows {
		other, bundler, ratio := describe(r.other), describe(r.bundler), "-"
		if len(r.other) > 0 {
			ratio = fmt.Sprintf("%.2f", typical(r.other).elapsed.Seconds()/typical(r.bundler).elapsed.Seconds())
		}
		cells := []string{r.name, other.time, bundler.time, ratio, other.calls, bundler.calls, other.memory, bundler.memory}
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
	}
	return text.String()
}

type description struct{ time, calls, memory string }

func describe(samples []sample) description {
	if len(samples) == 0 {
		return description{"not run", "-", "-"}
	}
	s := typical(samples)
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
