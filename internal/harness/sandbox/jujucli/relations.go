package jujucli

func integrate(c *client, endpoints []string) error {
	return c.model.call("Application.AddRelation", listOf("endpoints", endpoints...), nil)
}

func removeRelation(c *client, endpoints []string) error {
	params := struct {
		Endpoints []string `json:"endpoints"`
		// ID counts only when there are no endpoints.
		ID int `json:"relation-id"`
	}{Endpoints: endpoints}
	return c.model.call("Application.DestroyRelation", params, nil)
}
