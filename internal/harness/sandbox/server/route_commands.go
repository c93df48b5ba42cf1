package server

func routeCommands() []command {
	return nil
}
