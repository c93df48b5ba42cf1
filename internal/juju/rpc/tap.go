package rpc

// Direction is the way that a frame went.
type Direction string

// The directions.
const (
	Sent     Direction = "sent"
	Received Direction = "received"
)

// Tap sees every frame. Only the check on a real controller replaces it, before it
// connects, so the plugin that users install cannot be made to save what its calls carry.
var Tap = func(Direction, []byte) {}
