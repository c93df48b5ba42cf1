package apiserver

import "net/netip"

// RedirectCode is the code of a login that belongs at another controller.
const RedirectCode = "redirection required"

// HostPort is an address of a controller.
type HostPort struct {
	Value string `json:"value"`
	Port  uint16 `json:"port"`
	Type  string `json:"type"`
	Scope string `json:"scope"`
}

// Servers returns the "servers" of a controller that has one IPv4 address.
func Servers(addr, scope string) ([][]HostPort, error) {
	parsed, err := netip.ParseAddrPort(addr)
	return [][]HostPort{{{Value: parsed.Addr().String(), Port: parsed.Port(), Type: "ipv4", Scope: scope}}}, err
}

// Redirect says how to reach another controller.
type Redirect struct {
	Servers [][]HostPort `json:"servers"`
	CACert  string       `json:"ca-cert"`
}

// Migration says where a model has gone.
type Migration struct {
	Redirect
	ControllerTag, ControllerAlias string
}

// Err is the answer to a login to the model. Read in Juju's source.
func (m Migration) Err() *Error {
	info := map[string]any{"servers": m.Servers, "ca-cert": m.CACert, "controller-tag": m.ControllerTag}
	if m.ControllerAlias != "" {
		info["controller-alias"] = m.ControllerAlias
	}
	return &Error{Code: RedirectCode, Message: "redirection to alternative server required", Info: info}
}
