package main

import (
	"net"
	"testing"
)

func TestOnlyANewNetworkNamespaceWillDo(t *testing.T) {
	down, up := net.Interface{Name: "lo", Flags: net.FlagLoopback}, net.Interface{Name: "eth0", Flags: net.FlagUp}
	if err := checkIsolated([]net.Interface{down}); err != nil {
		t.Errorf("a new namespace is refused: %v", err)
	}
	if checkIsolated([]net.Interface{down, up}) == nil {
		t.Error("a namespace with an uplink is accepted")
	}
}
