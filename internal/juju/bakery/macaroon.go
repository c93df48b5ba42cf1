package bakery

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"

	"gopkg.in/macaroon.v2"
)

// Version is that of the protocol.
const Version = 3

const versionHeader = "Bakery-Protocol-Version"

// Macaroon is one that a service has issued, and that may need discharges.
type Macaroon struct {
	M macaroon.Macaroon `json:"m"`
	// CaveatData holds the caveats that were too long to be their own IDs. Its keys
	// and values are in base64.
	CaveatData map[string]string `json:"cdata"`
}

// dataOf returns a caveat's entry of CaveatData, if it has one.
func (m *Macaroon) dataOf(caveat macaroon.Caveat) string {
	for key, data := range m.CaveatData {
		if id, err := macaroon.Base64Decode([]byte(key)); err == nil && bytes.Equal(id, caveat.Id) {
			return data
		}
	}
	return ""
}

// Authorize adds macaroons to a request. Each is a JSON list of a macaroon and its discharges.
func Authorize(request *http.Request, macaroons []json.RawMessage) {
	request.Header.Set(versionHeader, strconv.Itoa(Version))
	for i, list := range macaroons {
		request.AddCookie(&http.Cookie{Name: "macaroon-" + strconv.Itoa(i), Value: base64.StdEncoding.EncodeToString(list)})
	}
}
