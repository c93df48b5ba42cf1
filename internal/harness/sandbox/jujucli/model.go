package jujucli

import "fmt"

// blockTypes are the blocks, by the set of commands that each disables.
var blockTypes = map[string]string{"all": "BlockChange", "remove-object": "BlockRemove"}

func switchBlock(method string) action {
	return func(c *client, args []string) error {
		blockType, ok := blockTypes[args[0]]
		if !ok {
			return usagef("unknown set of commands %q", args[0])
		}
		params := struct {
			Type    string `json:"type"`
			Message string `json:"message,omitempty"`
		}{blockType, optional(args, 1)}
		return c.model.call(method, params, nil)
	}
}

func exportBundle(c *client, _ []string) error {
	var exported stringResult
	if err := c.model.call("Bundle.ExportBundle", struct{}{}, &exported); err != nil {
		return err
	}
	_, err := fmt.Fprint(c.stdout, exported.Result)
	return err
}
