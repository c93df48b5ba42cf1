// Package kube reaches a controller inside Kubernetes, by a port-forward through
// the cluster's API server.
package kube

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
)

// These failures last until someone mends the client store or the cluster.
var (
	ErrUntrusted = errors.New("its certificate cannot be trusted")
	ErrNoCA      = errors.New("the client store has no CA for it, as after juju register")
	ErrDenied    = errors.New("it refuses the stored service-account-token")
)

// Service is a controller's service in a cluster.
type Service struct {
	// APIHost is the URL of the cluster's API server.
	APIHost string
	// CACert is PEM. If it is empty, the system's roots are trusted. There juju verifies
	// nothing, and gives the token to whoever answers.
	CACert, Token         string
	Namespace, Name, Port string
}

// cluster is an API server, as seen from the service's namespace.
type cluster struct {
	config    *rest.Config
	namespace *url.URL
}

func (s Service) cluster() (cluster, error) {
	config := &rest.Config{Host: s.APIHost, BearerToken: s.Token, TLSClientConfig: rest.TLSClientConfig{CAData: []byte(s.CACert)}}
	root, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return cluster{}, err
	}
	if root.Scheme != "https" {
		return cluster{}, fmt.Errorf("%w: its api-host is not an https URL", ErrUntrusted)
	}
	return cluster{config, root.JoinPath("api", "v1", "namespaces", s.Namespace)}, nil
}

// podOf returns the name of a pod that serves a service, and a ready one if it can.
func (c cluster) podOf(ctx context.Context, name string) (string, error) {
	var service corev1.Service
	if err := c.get(ctx, c.namespace.JoinPath("services", name), &service); err != nil {
		return "", err
	}
	selected := c.namespace.JoinPath("pods")
	selected.RawQuery = url.Values{"labelSelector": {labels.Set(service.Spec.Selector).String()}}.Encode()
	var pods corev1.PodList
	if err := c.get(ctx, selected, &pods); err != nil {
		return "", err
	}
	var running string
	for _, pod := range pods.Items {
		if pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil {
			continue
		}
		if running = pod.Name; isReady(pod) {
			break
		}
	}
	if running == "" {
		return "", fmt.Errorf("service %s has no running pod", name)
	}
	return running, nil
}

func isReady(pod corev1.Pod) bool {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

func (c cluster) get(ctx context.Context, address *url.URL, into any) error {
	// A transport follows no redirect, which could take the token elsewhere.
	transport, err := rest.TransportFor(c.config)
	if err != nil {
		return fmt.Errorf("%w: %v", ErrUntrusted, err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	// A connection that was kept would outlast an outage, and stall the next attempt.
	request.Close = true
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return unreached(request, err)
	}
	defer reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(reply.Body).Decode(into)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w (%s)", ErrDenied, reply.Status)
	}
	return fmt.Errorf("it answers %s for %s", reply.Status, address.Path)
}

// unreached describes the failure of a request that got no answer.
func unreached(request *http.Request, err error) error {
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		err = fmt.Errorf("%w: %v", ErrUntrusted, unverified.Err)
	}
	if proxy, _ := http.ProxyFromEnvironment(request); proxy != nil {
		return fmt.Errorf("through the proxy %s: %w", proxy.Host, err)
	}
	return err
}
