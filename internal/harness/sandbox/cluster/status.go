package cluster

import (
	"fmt"
	"net/http"
	"strings"
)

// A status is the body of an error. The wording is assumed to be Kubernetes' own.
type status struct {
	typeMeta
	Metadata metadata `json:"metadata"`
	Status   string   `json:"status"`
	Message  string   `json:"message"`
	Reason   string   `json:"reason"`
	Code     int      `json:"code"`
}

func failure(code int, format string, args ...any) *status {
	return &status{
		typeMeta: kind("Status"),
		Status:   "Failure",
		Message:  fmt.Sprintf(format, args...),
		Reason:   strings.ReplaceAll(http.StatusText(code), " ", ""),
		Code:     code,
	}
}

func notFound(resource, name string) *status {
	return failure(http.StatusNotFound, "%s %q not found", resource, name)
}
