package bakery

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"gopkg.in/macaroon.v2"
)

// CookiePrefix starts the name of each cookie that holds a login.
const CookiePrefix = "macaroon-"

// NewCookie returns a cookie that holds a login, and expires with it.
func NewCookie(suffix string, login macaroon.Slice) (*http.Cookie, error) {
	data, err := json.Marshal(login)
	if err != nil {
		return nil, fmt.Errorf("cannot encode macaroons: %w", err)
	}
	return &http.Cookie{Name: CookiePrefix + suffix, Value: base64.StdEncoding.EncodeToString(data), Path: "/", Expires: expiry(login)}, nil
}

// ParseCookie reads a cookie's value, in either alphabet of base64.
func ParseCookie(value string) (macaroon.Slice, error) {
	data, err := macaroon.Base64Decode([]byte(value))
	if err != nil {
		return nil, err
	}
	var login macaroon.Slice
	err = json.Unmarshal(data, &login)
	return login, err
}

// RequestMacaroons returns the logins in a request's cookies. It skips a cookie
// that it cannot read.
func RequestMacaroons(r *http.Request) []macaroon.Slice {
	var logins []macaroon.Slice
	for _, cookie := range r.Cookies() {
		if login, err := ParseCookie(cookie.Value); err == nil && strings.HasPrefix(cookie.Name, CookiePrefix) {
			logins = append(logins, login)
		}
	}
	return logins
}

// RequestVersion returns the version that a request asks for. A missing or
// malformed header means 0.
func RequestVersion(r *http.Request) Version {
	n, _ := strconv.Atoi(r.Header.Get("Bakery-Protocol-Version"))
	return min(max(Version(n), 0), Latest)
}
