// Package charm holds the values that name a charm and those that a charm declares:
// channels, URLs, metadata, options, bases and resources. It parses, prints and
// compares them, and does no I/O of its own. Package charmfile reads them from disk.
package charm
