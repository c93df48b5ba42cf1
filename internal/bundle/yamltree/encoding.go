package yamltree

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

const (
	byteOrderMark = "\ufeff"
	saveAsUTF8    = "save the file as UTF-8"
)

// cleanText returns a file as UTF-8 with plain line ends. It finds bad
// characters itself, because the YAML library gives no line for them.
func cleanText(name string, data []byte) (string, *diag.Problem) {
	start := diag.Pos{File: name, Line: 1}
	if marked := markedEncoding(data); marked != nil {
		var err error
		if data, err = marked.NewDecoder().Bytes(data); err != nil {
			return "", refuse(start, saveAsUTF8, "cannot decode the file: %v", err)
		}
	} else if len(data) >= 2 && (data[0] == 0) != (data[1] == 0) {
		return "", refuse(start, saveAsUTF8, "the file looks like UTF-16 with no byte-order mark")
	}
	text := strings.TrimLeft(string(data), byteOrderMark)
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if problem := checkCharacters(start, text); problem != nil {
		return "", problem
	}
	if json.Valid([]byte(text)) {
		text = jsonAsYAML(text)
	}
	return text, nil
}

func markedEncoding(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case starts("\xff\xfe"), starts("\xfe\xff"):
		return utf.UTF16(utf.LittleEndian, utf.ExpectBOM)
	}
	return nil
}

func checkCharacters(at diag.Pos, text string) *diag.Problem {
	for i, r := range text {
		switch {
		case r == '\n':
			at.Line++
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			return refuse(at, saveAsUTF8, "the line is not valid UTF-8")
		case unicode.IsControl(r) && r != '\t' && r != '\u0085':
			return refuse(at, "remove it", "the line holds the control character %U", r)
		}
	}
	return nil
}

// jsonEscape matches every escape, so that an escaped backslash is passed over.
var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)

// jsonAsYAML rewrites what JSON allows and the YAML library does not: tabs
// anywhere, an escaped slash, and surrogate pairs. Lines stay where they are.
func jsonAsYAML(text string) string {
	return jsonEscape.ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", " "), func(escape string) string {
		var decoded string
		if json.Unmarshal([]byte(`"`+escape+`"`), &decoded) != nil {
			return escape
		}
		quoted := strconv.QuoteToASCII(decoded)
		return quoted[1 : len(quoted)-1]
	})
}

// invisible reports whether r passes for a space, or for nothing, on a screen.
// Such characters come from text copied out of web pages.
func invisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}
