package yamltree

import (
	"bytes"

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
	// A tool that converts a marked file can leave it with two marks.
	return bytes.TrimLeft(text, "\ufeff"), err
}
