package server

// routes holds the ways to the link that a session has opened.
type routes struct{}

func (*routes) close() error { return nil }
