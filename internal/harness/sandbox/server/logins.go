package server

// logins holds the services through which a session's users log in.
type logins struct{}

func (*logins) close() error { return nil }
