package cluster

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// A selector is what a pod's labels or fields must be. Kubernetes also has
// terms about sets and presence, which are refused here.
type selector []term

type term struct {
	key, value string
	negated    bool
}

var termSyntax = regexp.MustCompile(`^\s*([\w./-]+)\s*(==?|!=)\s*([\w.-]*)\s*$`)

func parseSelector(text string) (selector, *status) {
	if text == "" {
		return nil, nil
	}
	var s selector
	for part := range strings.SplitSeq(text, ",") {
		match := termSyntax.FindStringSubmatch(part)
		if match == nil {
			return nil, failure(http.StatusBadRequest, "unable to parse requirement: %q", part)
		}
		s = append(s, term{key: match[1], value: match[3], negated: match[2] == "!="})
	}
	return s, nil
}

func (s selector) matches(values map[string]string) bool {
	for _, t := range s {
		value, present := values[t.key]
		if equal := present && value == t.value; equal == t.negated {
			return false
		}
	}
	return true
}

func selectPods(pods []pod, query url.Values) ([]pod, *status) {
	labels, refusal := parseSelector(query.Get("labelSelector"))
	if refusal != nil {
		return nil, refusal
	}
	fields, refusal := parseSelector(query.Get("fieldSelector"))
	if refusal != nil {
		return nil, refusal
	}
	selected := []pod{}
	for _, p := range pods {
		if labels.matches(p.Metadata.Labels) && fields.matches(p.fields()) {
			selected = append(selected, p)
		}
	}
	return selected, nil
}

func (p pod) fields() map[string]string {
	return map[string]string{
		"metadata.name":      p.Metadata.Name,
		"metadata.namespace": p.Metadata.Namespace,
		"spec.nodeName":      p.Spec.NodeName,
		"status.phase":       p.Status.Phase,
	}
}
