package cluster

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// role is the verbs that the store's token may use on each resource, in the
// controller's namespace. Read in Juju's source.
var role = map[string][]string{
	"pods":             {"list", "get", "watch"},
	"services":         {"get"},
	"pods/portforward": {"create", "get"},
}

// An access is a request in the terms of a Role. A request outside
// /api/v1/namespaces has no resource.
type access struct {
	verb, namespace, resource, name string
}

func accessOf(r *http.Request) access {
	a := access{verb: strings.ToLower(r.Method)}
	rest, namespaced := strings.CutPrefix(r.URL.Path, "/api/v1/namespaces/")
	parts := strings.Split(strings.TrimSuffix(rest, "/"), "/")
	if !namespaced || len(parts) < 2 {
		return a
	}
	a.namespace, a.resource = parts[0], parts[1]
	if len(parts) > 2 {
		a.name = parts[2]
		a.resource = strings.Join(append([]string{a.resource}, parts[3:]...), "/")
	}
	switch watch := r.URL.Query().Get("watch"); {
	case r.Method == http.MethodPost:
		a.verb = "create"
	case r.Method == http.MethodPut:
		a.verb = "update"
	case r.Method == http.MethodGet && a.name == "" && (watch == "true" || watch == "1"):
		a.verb = "watch"
	case r.Method == http.MethodGet && a.name == "":
		a.verb = "list"
	}
	return a
}

// authorize returns what a request asks for, or why it is refused.
func (c *Cluster) authorize(r *http.Request) (access, *status) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || !c.accepts(token) {
		return access{}, failure(http.StatusUnauthorized, "Unauthorized")
	}
	a := accessOf(r)
	user := fmt.Sprintf("system:serviceaccount:%s:%s", namespace, serviceAccount)
	if a.resource == "" {
		return a, failure(http.StatusForbidden, "forbidden: User %q cannot %s path %q", user, a.verb, r.URL.Path)
	}
	if a.namespace != namespace || !slices.Contains(role[a.resource], a.verb) {
		return a, failure(http.StatusForbidden, `%s is forbidden: User %q cannot %s resource %q in API group "" in the namespace %q`,
			a.resource, user, a.verb, a.resource, a.namespace)
	}
	return a, nil
}
