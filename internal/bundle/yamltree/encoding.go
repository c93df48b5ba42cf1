package yamltree

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// toUTF8 decodes a file as its byte-order mark says. A file with no mark is
// returned as it is.
func toUTF8(data []byte) ([]byte, error) {
	// BOMOverride knows every mark but those of UTF-32.
	text, err := utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM).NewDecoder().Bytes(data)
	if err != nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err == nil && isDamaged(data, text) {
		return nil, errors.New("it contains bytes that are not valid characters")
	}
	// A tool that converts a marked file can leave it with two marks.
	return bytes.TrimLeft(text, "\ufeff"), err
}

// isDamaged reports whether text has more of U+FFFD than the file wrote, in any
// byte order. The decoders put it in place of what they cannot read, with no error.
func isDamaged(data, text []byte) bool {
	count := func(in []byte, spelling string) int { return bytes.Count(in, []byte(spelling)) }
	return count(text, "\ufffd") > count(data, "\ufffd")+count(data, "\xff\xfd")+count(data, "\xfd\xff")
}
