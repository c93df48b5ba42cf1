package secrets

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Checksum returns what a controller reports for a secret with this content, whose
// values are in base64. It has no salt, so it must be kept as secret as they are.
func Checksum(encoded map[string]string) string {
	data, _ := json.Marshal(encoded) // A map of strings always encodes, with its keys in order.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
