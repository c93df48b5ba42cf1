package schema

// subnets describes the one method of that facade which the sandbox serves, for a
// schema file that has been cut to other facades. Read in Juju's source.
func subnets() *facade {
	zone := &shape{
		Type:       "object",
		Properties: map[string]*shape{"error": anything, "name": text, "available": {Type: "boolean"}},
		Required:   []string{"name", "available"},
	}
	zones := &shape{Type: "object", Properties: map[string]*shape{"results": listOf(zone)}, Required: []string{"results"}}
	f := &facade{Name: "Subnets", Version: 5, AvailableTo: []string{"model-user"}}
	f.Schema.Methods = map[string]*shape{"AllZones": {Properties: map[string]*shape{"Result": zones}}}
	return f
}
