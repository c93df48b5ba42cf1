package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A part of a file is written as it is made, so that no large input is held in memory.
// A bufio.Writer keeps its first error, for Flush to return.
type part func(*bufio.Writer)

func text(s string) part {
	return func(w *bufio.Writer) { _, _ = w.WriteString(s) }
}

// numbered repeats some text, in which # stands for each number from 0.
func numbered(count int, s string) part { return joined(count, s, "") }

// joined is numbered, with a separator.
func joined(count int, s, separator string) part {
	return func(w *bufio.Writer) {
		for i := range count {
			if i > 0 {
				text(separator)(w)
			}
			text(strings.ReplaceAll(s, "#", strconv.Itoa(i)))(w)
		}
	}
}

// padded adds a long text between some parts and an end, so that all have about a size in bytes.
func padded(size int, parts []part, end string) []part {
	const chunk = 1024
	var written counter
	_ = writeParts(&written, parts)
	return append(parts, numbered((size-int(written)-len(end))/chunk, strings.Repeat("x", chunk)), text(end))
}

type counter int

func (c *counter) Write(b []byte) (int, error) {
	*c += counter(len(b))
	return len(b), nil
}

// write makes a file in the model's directory.
func (m model) write(name string, parts ...part) error {
	file, err := os.Create(filepath.Join(m.Dir, name))
	if err != nil {
		return err
	}
	return errors.Join(writeParts(file, parts), file.Close())
}

func writeParts(to io.Writer, parts []part) error {
	w := bufio.NewWriter(to)
	for _, p := range parts {
		p(w)
	}
	return w.Flush()
}
