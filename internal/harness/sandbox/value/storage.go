package value

import (
	"fmt"
	"strconv"
	"strings"
)

// Storage is a storage directive. Its JSON is the form that Deploy takes.
type Storage struct {
	Pool  string
	Size  uint64 // In MiB. Zero leaves it to the charm.
	Count uint64
}

var (
	poolPattern  = whole(`[a-zA-Z][-?a-zA-Z0-9]*`)
	countPattern = whole(`[0-9]+`)
)

// IsPool reports whether s can name a storage pool.
func IsPool(s string) bool { return poolPattern.MatchString(s) }

// ParseStorage reads a pool, a count and a size, in any order. One is enough.
func ParseStorage(s string) (Storage, error) {
	storage := Storage{Count: 1}
	seen := map[string]bool{}
	for field := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ',' }) {
		kind, ok := storage.set(field)
		if !ok || seen[kind] {
			return Storage{}, notValid("storage directive", s)
		}
		seen[kind] = true
	}
	if len(seen) == 0 {
		return Storage{}, notValid("storage directive", s)
	}
	return storage, nil
}

// set tells a field's kind by its shape.
func (s *Storage) set(field string) (kind string, ok bool) {
	var err error
	switch {
	case IsPool(field):
		s.Pool = field
		return "pool", true
	case countPattern.MatchString(field):
		s.Count, err = strconv.ParseUint(field, 10, 64)
		return "count", err == nil && s.Count > 0
	}
	s.Size, err = ParseSize(field)
	return "size", err == nil && strings.ContainsAny(field, sizeUnits)
}

// String prints [POOL,]COUNT[,SIZEM].
func (s Storage) String() string {
	text := strconv.FormatUint(s.Count, 10)
	if s.Pool != "" {
		text = s.Pool + "," + text
	}
	if s.Size > 0 {
		text += fmt.Sprintf(",%dM", s.Size)
	}
	return text
}
