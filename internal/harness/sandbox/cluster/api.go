package cluster

import (
	"encoding/json"
	"net/http"
	"strconv"
)

// ServeHTTP implements http.Handler.
func (c *Cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e := c.epoch()
	resp := &response{
		ResponseWriter: w,
		lifetime:       e.ctx,
		record:         func(code int) { c.config.Record("kubernetes %s %s %d", r.Method, r.URL.Path, code) },
	}
	defer resp.finish()
	if refusal := c.serve(resp, r, e); refusal != nil {
		resp.writeJSON(refusal.Code, refusal)
	}
}

func (c *Cluster) serve(w *response, r *http.Request, e *epoch) *status {
	a, refusal := c.authorize(r)
	switch {
	case refusal != nil:
		return refusal
	case a.resource == "services":
		return getService(w, a.name)
	case a.resource == "pods/portforward":
		return c.portForward(w, r, e, a.name)
	case a.verb == "list":
		return listPods(w, r, e)
	case a.verb == "watch":
		return watchPods(w, r, e)
	}
	return getPod(w, e, a.name)
}

func getService(w *response, name string) *status {
	if name != serviceName {
		return notFound("services", name)
	}
	w.writeJSON(http.StatusOK, controllerService())
	return nil
}

func getPod(w *response, e *epoch, name string) *status {
	p, refusal := e.pod(name)
	if refusal != nil {
		return refusal
	}
	p.typeMeta = kind("Pod")
	w.writeJSON(http.StatusOK, p)
	return nil
}

func listPods(w *response, r *http.Request, e *epoch) *status {
	pods, refusal := selectPods(e.pods, r.URL.Query())
	if refusal != nil {
		return refusal
	}
	w.writeJSON(http.StatusOK, podList{kind("PodList"), metadata{ResourceVersion: strconv.Itoa(e.version)}, pods})
	return nil
}

// watchPods reports each pod as added, and ends the watch when the pods change.
// Kubernetes would report the change and go on.
func watchPods(w *response, r *http.Request, e *epoch) *status {
	pods, refusal := selectPods(e.pods, r.URL.Query())
	if refusal != nil {
		return refusal
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusOK)
	for _, p := range pods {
		p.typeMeta = kind("Pod")
		_ = json.NewEncoder(w).Encode(podEvent{Type: "ADDED", Object: p})
	}
	_ = http.NewResponseController(w.ResponseWriter).Flush()
	select {
	case <-e.ctx.Done():
	case <-r.Context().Done():
	}
	return nil
}
