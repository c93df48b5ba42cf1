package main

import (
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"
)

// table is rows of cells. The first has the headings.
type table [][]string

// add appends a row, and shows it as progress.
func (t *table) add(cells ...string) {
	log.Print(strings.Join(cells, ", "))
	*t = append(*t, cells)
}

// String lays the table out in Markdown.
func (t table) String() string {
	var text strings.Builder
	for i, row := range t {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&text, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	return text.String()
}

func seconds(d time.Duration) string {
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func ratio(d, baseline time.Duration) string {
	return fmt.Sprintf("%.1f", d.Seconds()/baseline.Seconds())
}

func mebibytes(n int64) string {
	return thousands(int(n>>20)) + " MiB"
}

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
